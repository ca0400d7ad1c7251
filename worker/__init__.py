"""The queue: the Celery worker, and the client that the bot and the command line share."""
