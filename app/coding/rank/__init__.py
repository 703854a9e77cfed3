"""From candidates to the chance that a coder assigns each."""
