"""The Celery worker that retrains, at low priority."""
