"""The process that `Launcher` starts. Its argument is the parent's pid."""

import os
import sys

from worker.logs import start_logging
from worker.processes import end_with_parent
from worker.settings import load_settings
from worker.tasks.bulk.service import run_bulk_worker

end_with_parent()
if os.getppid() == int(sys.argv[1]):  # else the parent has ended already
    start_logging("bulk")
    settings = load_settings()
    assert settings.redis_url
    sys.exit(run_bulk_worker(settings, settings.redis_url))
