"""The files that hold a program's or a game's strings."""
