"""Bulk jobs: a file is cut into chunks, which the workers share through a ledger in Redis."""
