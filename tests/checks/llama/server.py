"""Starts llama.cpp's server on the loopback address, and stops it."""

import json
import os
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path

HOST = "127.0.0.1"
START_SECONDS = 300
MAX_TOKENS = 128
# One slot keeps the prompt's cache between requests. The limits end a model that rambles.
SETTINGS = ["--jinja", "--parallel", "1", "--temp", "0", "--ctx-size", "4096"]
SETTINGS += ["--predict", str(MAX_TOKENS)]


@dataclass(frozen=True)
class Server:
    port: int

    def ask(self, method: str, path: str, body: bytes | None = None) -> tuple[int, bytes]:
        with closing(HTTPConnection(HOST, self.port, timeout=30)) as connection:
            connection.request(method, path, body)
            response = connection.getresponse()
            return response.status, response.read()

    def is_ready(self) -> bool:
        with suppress(OSError):
            return self.ask("GET", "/health")[0] == 200
        return False

    def serves(self, path: str) -> bool:
        """An API that is there refuses an empty request with another status."""
        return self.ask("POST", path, b"{}")[0] != 404

    def build(self) -> str:
        return str(json.loads(self.ask("GET", "/props")[1]).get("build_info", "of unknown build"))


def free_port() -> int:
    with socket.create_server((HOST, 0)) as listener:
        return int(listener.getsockname()[1])


@contextmanager
def serving(program: Path, model: Path, template: Path | None) -> Iterator[Server]:
    server = Server(free_port())
    command = [str(program), "--model", str(model), "--host", HOST, "--port", str(server.port)]
    command += [*SETTINGS, *(["--chat-template-file", str(template)] if template else [])]
    # The server also takes options from these, a key and a model to download among them.
    environment = {name: it for name, it in os.environ.items() if not name.startswith("LLAMA_")}
    # Threads that spin make it far slower on cores that are shared.
    environment.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen(command, stdout=log, stderr=log, env=environment) as process,
    ):
        try:
            deadline = time.monotonic() + START_SECONDS
            while not server.is_ready():
                if process.poll() is not None or time.monotonic() > deadline:
                    log.seek(0)
                    end = log.read()[-2000:].decode(errors="replace")
                    raise SystemExit(f"{end}\nllama-server did not start")
                time.sleep(0.2)
            yield server
        finally:
            process.kill()
