"""The files and folders that jobs read and write."""
