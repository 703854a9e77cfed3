"""The yearly update: from a bundle and the published files of a new year, to a new bundle."""
