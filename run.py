"""Sets up a clone in .venv, then runs Fanyi or its tests. It needs nothing but Python.

python3 run.py translate "Hello"    any `fanyi` command
python3 run.py test                 the tests; further arguments go to pytest
"""

from __future__ import annotations

import ctypes.util
import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"

INSTALLERS = {
    "apt-get": ["install", "-y", "--no-install-recommends"],
    "dnf": ["install", "-y"],
    "pacman": ["-S", "--noconfirm", "--needed"],
    "brew": ["install"],
}
PACKAGE_NAMES = {
    "redis-server": {"apt-get": "redis-server", "dnf": "redis", "pacman": "redis", "brew": "redis"},
    "libgomp": {"apt-get": "libgomp1", "dnf": "libgomp", "pacman": "gcc-libs"},
    "venv": {"apt-get": f"python3.{sys.version_info.minor}-venv"},
}


def call(*command: str | Path) -> None:
    """Set-up talks on stderr, and leaves stdin and stdout to the command that follows it."""
    if subprocess.run(command, stdin=subprocess.DEVNULL, stdout=sys.stderr, cwd=ROOT).returncode:
        sys.exit(f"Set-up stopped, because this failed: {' '.join(map(str, command))}")


def install_system_package(need: str) -> None:
    manager = next((name for name in PACKAGE_NAMES[need] if shutil.which(name)), None)
    sudo = [] if os.geteuid() == 0 or manager == "brew" else ["sudo"]
    if not manager or (sudo and not shutil.which("sudo")):
        sys.exit(f"Install {need} with this system's package manager, then run this again.")
    print(f"Installing {need} with {manager}.", file=sys.stderr)
    if manager == "apt-get":
        call(*sudo, manager, "update", "-qq")
    call(*sudo, manager, *INSTALLERS[manager], PACKAGE_NAMES[need][manager])


def install_python_packages(lock: str) -> None:
    wanted = hashlib.sha256(
        b"".join([(ROOT / lock).read_bytes(), (ROOT / "pyproject.toml").read_bytes(), bytes(ROOT)])
    ).hexdigest()
    stamp = VENV / f"{lock}.installed"
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print("Installing Python packages into .venv; this takes a minute or two.", file=sys.stderr)
    if not (VENV / "bin" / "pip").exists():
        if not importlib.util.find_spec("ensurepip"):  # Debian ships it apart
            install_system_package("venv")
        call(sys.executable, "-m", "venv", VENV)
    pip = [
        str(VENV / "bin" / "python"),
        "-m",
        "pip",
        "install",
        "--quiet",
        "--disable-pip-version-check",
    ]
    call(*pip, "--requirement", lock)
    call(*pip, "--no-deps", "--editable", ".")
    stamp.write_text(wanted)


def main(arguments: list[str]) -> None:
    if not (3, 11) <= sys.version_info[:2] <= (3, 13):
        sys.exit("Fanyi needs Python 3.11, 3.12 or 3.13.")
    testing = arguments[:1] == ["test"]
    if sys.platform == "linux" and not ctypes.util.find_library("gomp"):
        install_system_package("libgomp")  # Paddle links to it
    if testing and not shutil.which("redis-server"):
        install_system_package("redis-server")
    install_python_packages("requirements-dev.txt" if testing else "requirements.txt")
    if testing:
        os.chdir(ROOT)
        arguments = ["--numprocesses=2", "--dist=worksteal", *arguments[1:]]
    program = str(VENV / "bin" / ("pytest" if testing else "fanyi"))
    os.execv(program, [program, *arguments])


if __name__ == "__main__":
    main(sys.argv[1:])
