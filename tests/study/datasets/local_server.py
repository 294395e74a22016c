"""An HTTP server on 127.0.0.1 that plays back scripted replies, broken ones included."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass(frozen=True)
class Reply:
    body: bytes = b""
    status: int = 200
    cut_at: int | None = None  # announce the whole body, but send only this many bytes
    stall: bool = False  # fall silent: at the cut if there is one, else before the headers
    retry_after: str | None = None
    encoding: str | None = None


class LocalServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests: list[str] = []
        self.replies: dict[str, list[Reply]] = {}
        self.closing = threading.Event()

    def serve(self, path: str, *replies: Reply | bytes) -> None:
        """Answer `path` with each reply in turn, repeating the last. Other paths get a 404."""
        self.replies[path] = [Reply(r) if isinstance(r, bytes) else r for r in replies]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        queue = self.server.replies.get(self.path, [Reply(status=404)])
        reply = queue.pop(0) if len(queue) > 1 else queue[0]
        if not reply.stall or reply.cut_at is not None:
            self.send_response(reply.status)
            self.send_header("Content-Length", str(len(reply.body)))
            if reply.retry_after:
                self.send_header("Retry-After", reply.retry_after)
            if reply.encoding:
                self.send_header("Content-Encoding", reply.encoding)
            self.end_headers()
            self.wfile.write(reply.body[: reply.cut_at])
        if reply.stall:
            self.server.closing.wait()

    def log_message(self, *args):
        """Keep the test output clean."""


@contextmanager
def local_server() -> Iterator[LocalServer]:
    with LocalServer() as server:
        thread = threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01})
        thread.start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
            thread.join()
