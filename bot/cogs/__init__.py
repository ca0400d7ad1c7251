"""One cog for each thing that a user meets."""
