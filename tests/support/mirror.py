"""A loopback server that stands in for Mozilla's storage, or for Hugging Face."""

import gzip
import hashlib
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.paths import FIXTURES

PAIRS = {"zh": "enzh", "en": "zhen"}


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.answer()

    def do_GET(self):
        body = self.answer()
        if self.server.cut_at and len(body) > self.server.cut_at:
            self.wfile.write(body[: self.server.cut_at])
            self.wfile.flush()
            self.server.hang_up.wait(120)
        else:
            self.wfile.write(body)

    def answer(self):
        path, first = (
            self.path.partition("?")[0],
            int(self.headers.get("Range", "=0-").split("=")[1][:-1]),
        )
        self.server.asked.append((path, first))
        body = self.server.files.get(path)
        self.send_response(404 if body is None else 206 if first else 200)
        body = (body or b"")[first:]
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", hashlib.sha1(body).hexdigest())
        self.send_header("X-Repo-Commit", "0" * 40)
        self.end_headers()
        return body

    def log_message(self, *_):
        pass


@contextmanager
def serving(files):
    """With `cut_at`, it sends only so many bytes of a file, and hangs up once `hang_up` is set."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.asked, server.cut_at, server.hang_up = files, [], 0, threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.hang_up.set()
            server.shutdown()


def small_firefox_models():
    """The packed files by their addresses, and the pins for them."""
    files, pins = {}, {}
    for into, pair in PAIRS.items():
        for path in sorted((FIXTURES / "firefox" / pair).iterdir()):
            content, name = path.read_bytes(), f"{pair}/{path.name}"
            files[f"/{name}.gz"] = gzip.compress(content, 1)
            pins.setdefault(into, []).append(
                [name, len(content), hashlib.sha256(content).hexdigest()]
            )
    return files, pins
