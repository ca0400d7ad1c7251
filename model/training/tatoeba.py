"""The corpus that is used when none is given."""

from http.client import HTTPException
from pathlib import Path
from urllib.request import Request, urlopen

from model.errors import FanyiError
from model.files import check_size, read_bytes, write_atomically
from model.training.corpus import MAX_MEBIBYTES, corpus_from_bytes

URL = "https://www.manythings.org/anki/cmn-eng.zip"
TIMEOUT_SECONDS = 30


def default_corpus(home: Path, url: str, copy: Path) -> bytes:
    """The operator's own file, else a download, which is kept at `copy` for a run that resumes."""
    for path in (home / "cmn.txt", home / "cmn-eng.zip", copy):
        if path.exists():
            return read_bytes(path, MAX_MEBIBYTES)
    try:
        # The site refuses Python's own User-Agent.
        request = Request(url, headers={"User-Agent": "Mozilla/5.0 (Fanyi)", "Accept": "*/*"})
        with urlopen(request, timeout=TIMEOUT_SECONDS) as response:
            content: bytes = response.read(MAX_MEBIBYTES * 2**20 + 1)
        check_size("cmn-eng.zip", len(content), MAX_MEBIBYTES)
        corpus_from_bytes(content, "cmn-eng.zip")
    except (OSError, ValueError, HTTPException, FanyiError) as error:
        reason = error.phrase if isinstance(error, FanyiError) else error
        raise FanyiError(
            "{url} can't be downloaded ({reason}); fetch it yourself and put it, or "
            "the cmn.txt in it, in {home}.",
            url=url,
            reason=reason,
            home=home,
        ) from None
    write_atomically(copy, content)
    return content
