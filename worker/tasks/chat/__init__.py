"""The Celery worker that translates messages."""
