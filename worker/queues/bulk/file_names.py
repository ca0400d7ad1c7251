"""The names of a job's files."""

from pathlib import PurePosixPath

import regex

from model.language import Target

NAME_BYTES = 200


def safe_name(name: str) -> str:
    """A bare file name, with nothing that a terminal or a file system would act on."""
    path = PurePosixPath(regex.sub(r'[\p{C}\p{Zl}\p{Zp}<>:"|?*`]', "_", name).replace("\\", "/"))
    suffix = path.suffix[:20]
    return path.stem.encode()[:NAME_BYTES].decode(errors="ignore") + suffix


def output_name(name: str, target: Target) -> str:
    path = PurePosixPath(name)
    return f"{path.stem}.{target}{'.po' if path.suffix.lower() == '.pot' else path.suffix}"
