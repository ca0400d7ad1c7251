"""What several formats share: lines, tags and XML."""
