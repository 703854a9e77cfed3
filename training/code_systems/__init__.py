"""One self-contained package for each code system: its sources, data and default model."""
