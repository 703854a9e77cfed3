"""The engine: a note to ranked, evidenced codes, in whichever code system it is given."""
