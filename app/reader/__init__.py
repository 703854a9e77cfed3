"""What a note says of each condition or procedure that it names. It knows no code."""
