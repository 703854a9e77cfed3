"""A thought record in; its thinking errors and any self-harm wording out."""
