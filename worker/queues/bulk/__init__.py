"""The bulk queue. A ledger in Redis holds each job's state, and Celery dispatches its pieces."""
