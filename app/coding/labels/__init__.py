"""What a bundle stores of each code."""
