"""Archives of notes -> a row for each, on one process, several or a cluster."""
