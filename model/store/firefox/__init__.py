"""Mozilla's Firefox Translations models: their download, their file format, and conversion."""
