"""One self-contained package for each code system."""
