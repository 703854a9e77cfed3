"""A thought record in; its thinking errors and safety concerns out."""
