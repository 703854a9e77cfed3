"""Readers of the files that CDC, CMS and others publish."""
