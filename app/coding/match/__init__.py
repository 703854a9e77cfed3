"""From a note's words to the codes worth scoring."""
