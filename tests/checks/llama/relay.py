"""Passes requests and responses on, and keeps them."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from .server import HOST, Server


@dataclass
class Response:
    status: int
    is_streamed: bool
    body: bytes = b""


@dataclass
class Record:
    # A request after this many is refused, and has no response here.
    most_responses: int
    requests: list[bytes] = field(default_factory=list)
    responses: list[Response] = field(default_factory=list)

    def is_cut_short(self) -> bool:
        return len(self.requests) > self.most_responses


@contextmanager
def relaying(server: Server, record: Record) -> Iterator[str]:
    """Gives a URL to use in place of the server's. Each byte is kept before it is passed on."""

    class Relay(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = self.rfile.read(int(self.headers["content-length"]))
            record.requests.append(request)
            if record.is_cut_short():
                self.send_response_only(400)
                self.end_headers()
                return
            with closing(HTTPConnection(HOST, server.port)) as connection:
                connection.request("POST", self.path, request, dict(self.headers))
                response = connection.getresponse()
                kind = response.getheader("content-type", "")
                kept = Response(response.status, kind.startswith("text/event-stream"))
                record.responses.append(kept)
                # An agent hangs up on a call that cannot become valid.
                with suppress(ConnectionError):
                    self.send_response_only(response.status)
                    self.send_header("content-type", kind)
                    self.end_headers()
                    while chunk := response.read1():
                        kept.body += chunk
                        self.wfile.write(chunk)

    with ThreadingHTTPServer((HOST, 0), Relay) as relay:
        Thread(target=relay.serve_forever, daemon=True).start()
        try:
            yield f"http://{HOST}:{relay.server_port}"
        finally:
            relay.shutdown()
