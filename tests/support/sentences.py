"""Every refusal in the source that can reach somebody on Discord."""

import ast
import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
SOURCES = """bot/**/*.py worker/queues/**/*.py worker/tasks/**/*.py worker/formats/*.py
model/files.py model/translation.py model/training/[l-z]*.py""".split()


def written(node):
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return node.value
    if isinstance(node, ast.JoinedStr):
        return "".join(p.value if isinstance(p, ast.Constant) else "{}" for p in node.values)
    return None


def refusals():
    for path in sorted(path for pattern in SOURCES for path in ROOT.glob(pattern)):
        if path.name == "token.py":  # for the operator's terminal
            continue
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Raise) and isinstance(node.exc, ast.Call) and node.exc.args:
                if text := written(node.exc.args[-1]):
                    yield text
            elif isinstance(node, ast.Assign) and re.fullmatch(
                r".+ .+\.", written(node.value) or ""
            ):
                yield written(node.value)
