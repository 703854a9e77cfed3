"""`notecoder check`: a table of claims in, and their findings out."""
