"""The `fanyi` command."""
