"""A list of codes -> what is wrong with it."""
