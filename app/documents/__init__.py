"""What users send, as plain text and rows."""
