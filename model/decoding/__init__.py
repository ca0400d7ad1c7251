"""Search over any network, from sentences to candidate translations."""
