"""The processes behind `notecoder serve`: one supervisor, and its workers."""
