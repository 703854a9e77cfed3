"""A reverse proxy that serves under a path prefix, and that a test can stall or make refuse."""

import sys
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.api.clients import client_of

PREFIX = "/tools/coding"


@dataclass
class Proxy:
    url: str = ""
    requests: list[tuple[str, str | None, bytes]] = field(default_factory=list)  # Path, type, body.
    refusals: list[int | None] = field(default_factory=list)  # For the next POSTs. None hangs up.
    flowing: threading.Event = field(default_factory=threading.Event)


@contextmanager
def running_proxy(upstream):
    proxy = Proxy()
    proxy.flowing.set()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            proxy.requests.append((self.path, self.headers["Content-Type"], body))
            proxy.flowing.wait()
            if not f"{self.path}/".startswith(f"{PREFIX}/"):
                self.send_error(404)
            elif self.command == "POST" and proxy.refusals:
                if status := proxy.refusals.pop(0):
                    self.answer(status, {"Retry-After": "0"}, b"<h1>Not now</h1>")
            else:
                path, headers = self.path.removeprefix(PREFIX) or "/", self.headers.items()
                reply = client.request(self.command, path, content=body, headers=headers)
                self.answer(reply.status_code, reply.headers, reply.content)

        do_POST = do_GET

        def answer(self, status, headers, body):
            self.send_response_only(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body)

    class Server(ThreadingHTTPServer):
        request_queue_size = 64

        def handle_error(self, request, client_address):
            """A page that has stopped waiting has hung up."""
            if not isinstance(sys.exception(), ConnectionError):
                super().handle_error(request, client_address)

    with client_of(upstream) as client, Server(("127.0.0.1", 0), Handler) as server:
        proxy.url = f"http://127.0.0.1:{server.server_port}{PREFIX}/"
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        try:
            yield proxy
        finally:
            proxy.flowing.set()
            server.shutdown()
