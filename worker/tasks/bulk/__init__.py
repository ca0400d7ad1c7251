"""The Celery worker that translates files, at low priority."""
