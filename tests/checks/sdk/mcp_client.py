"""Drives the example file server with the official MCP client, over stdio and over HTTP.

Usage: mcp_client.py SERVER, the program of examples/mcp-files.
"""

import asyncio
import base64
import http.client
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from mcp import Client, MCPError, StdioServerParameters
from mcp.types import CallToolResult, ImageContent, TextContent

IMAGE = b"\x89PNG\r\n\x1a\n\xff"
# Each way of connecting, and the protocol version that it must arrive at.
MODES = {"auto": "2026-07-28", "legacy": "2025-11-25"}


def expect(actual: object, wanted: object) -> None:
    if actual != wanted:
        raise AssertionError(f"got {actual!r}, wanted {wanted!r}")


def text(result: CallToolResult) -> str:
    return "".join(block.text for block in result.content if isinstance(block, TextContent))


@contextmanager
def served_directory() -> Iterator[Path]:
    """A directory with an image, and a link to a file beside the directory."""
    with tempfile.TemporaryDirectory() as outer:
        served = Path(outer, "served")
        served.mkdir()
        Path(outer, "private.txt").write_text("secret tide")
        (served / "link").symlink_to("../private.txt")
        (served / "dot.png").write_bytes(IMAGE)
        yield served


@contextmanager
def http_server(program: str, served: Path) -> Iterator[str]:
    command = [program, str(served), "--http", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout is not None
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


async def good_calls(client: Client, served: Path) -> None:
    tools = {tool.name: tool for tool in (await client.list_tools()).tools}
    expect(list(tools), ["list_directory", "read_file", "search_files", "write_file"])
    hints = tools["read_file"].annotations
    expect(hints and hints.read_only_hint, True)
    expect(tools["search_files"].output_schema is not None, True)

    note = 'low tide\n"high" tide é'
    written = await client.call_tool("write_file", {"path": "a/note.txt", "content": note})
    expect(written.is_error, False)
    expect((served / "a/note.txt").read_text(encoding="utf-8"), note)
    expect(text(await client.call_tool("read_file", {"path": "a/note.txt"})), note)

    [image] = (await client.call_tool("read_file", {"path": "dot.png"})).content
    assert isinstance(image, ImageContent), image
    expect((image.mime_type, base64.b64decode(image.data)), ("image/png", IMAGE))

    # The client itself holds structured content to the tool's output schema.
    listed = await client.call_tool("list_directory")
    kinds = [entry["kind"] for entry in listed.structured_content["entries"]]
    expect(kinds, ["directory", "file", "link"])
    expect(json.loads(text(listed)), listed.structured_content)

    progressed = asyncio.Event()

    async def on_progress(progress: float, total: float | None, message: str | None) -> None:
        progressed.set()

    found = await client.call_tool("search_files", {"text": "tide"}, progress_callback=on_progress)
    expect([hit["path"] for hit in found.structured_content["hits"]], ["a/note.txt"] * 2)
    await asyncio.wait_for(progressed.wait(), timeout=30)


async def bad_calls(client: Client) -> None:
    calls: list[tuple[str, dict[str, object], str]] = [
        ("read_file", {}, "path"),
        ("read_file", {"path": "a/note.txt", "lines": 3}, "lines"),
        ("search_files", {"text": "tide", "limit": 0}, "limit"),
        ("write_file", {"path": "a/note.txt", "content": ""}, "already exists"),
        ("read_file", {"path": "../private.txt"}, "outside"),
        ("read_file", {"path": "link"}, "outside"),
    ]
    for name, arguments, mention in calls:
        result = await client.call_tool(name, arguments)
        if not result.is_error or mention not in text(result):
            raise AssertionError(f"{name} {arguments} gave {result}")
    try:
        result = await client.call_tool("read_files", {})
    except MCPError as error:
        expect(error.code, -32602)
    else:
        raise AssertionError(f"an unknown tool gave {result}")


async def drive(server: StdioServerParameters | str, mode: str, served: Path) -> None:
    async with Client(server, mode=mode, read_timeout_seconds=60) as client:
        expect(client.protocol_version, MODES[mode])
        await good_calls(client, served)
        await bad_calls(client)


def post_call(url: str, headers: dict[str, str]) -> tuple[int, str | None, bytes]:
    """One call with no handshake, as a replica that has never seen the client gets it."""
    address = urlsplit(url)
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "list_directory"}}
    headers = {
        "Content-Type": "application/json",
        "Accept": "application/json, text/event-stream",
        "MCP-Protocol-Version": "2025-11-25",
        **headers,
    }
    with closing(http.client.HTTPConnection(address.netloc, timeout=60)) as connection:
        connection.request("POST", address.path, json.dumps(call), headers)
        response = connection.getresponse()
        return response.status, response.getheader("Mcp-Session-Id"), response.read()


def main(program: str) -> None:
    os.environ["no_proxy"] = "127.0.0.1"
    for mode, version in MODES.items():
        with served_directory() as served:
            stdio = StdioServerParameters(command=program, args=[str(served)])
            asyncio.run(drive(stdio, mode, served))
        with served_directory() as served, http_server(program, served) as url:
            asyncio.run(drive(url, mode, served))
        print(f"mcp {version}: good and bad calls pass over stdio and HTTP")
    with served_directory() as served, http_server(program, served) as url:
        status, session, body = post_call(url, {})
        expect((status, session, json.loads(body)["result"]["isError"]), (200, None, False))
        expect(post_call(url, {"Origin": "http://page.invalid"})[0], 403)
    print("mcp over HTTP: a call needs no session, and one from a web page is refused")


if __name__ == "__main__":
    main(sys.argv[1])
