"""The default bundles, one folder each."""
