"""On PYTHONPATH, this runs first in each real `fanyi` process that a test starts."""

import importlib
import json
import os
import sys
from pathlib import Path

if {"bot", "doctor"} & set(sys.orig_argv):
    importlib.import_module("offline_discord")
if "TEST_FAULTS" in os.environ:
    importlib.import_module("faults")
for path, value in json.loads(os.environ.get("TEST_CONSTANTS", "{}")).items():
    module, _, name = path.rpartition(".")
    usual = getattr(importlib.import_module(module), name)
    setattr(sys.modules[module], name, Path(value) if isinstance(usual, Path) else value)
