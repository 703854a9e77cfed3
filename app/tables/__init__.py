"""Users' spreadsheets as rows."""
