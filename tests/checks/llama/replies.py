"""Reads what the model said in a response, without the runtime, which is what is being checked."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from .relay import Response

Object = dict[str, Any]


@dataclass
class Call:
    name: str = ""
    arguments: str = ""


@dataclass
class Reply:
    text: str = ""
    calls: dict[int, Call] = field(default_factory=dict)

    def add(self, index: int, name: str, arguments: str) -> None:
        call = self.calls.setdefault(index, Call())
        call.name = call.name or name
        call.arguments += arguments


def chat(reply: Reply, event: Object) -> None:
    for choice in event.get("choices", []):
        message = choice.get("message") or choice.get("delta") or {}
        reply.text += message.get("content") or ""
        for place, call in enumerate(message.get("tool_calls") or []):
            name, arguments = (call["function"].get(key, "") for key in ("name", "arguments"))
            reply.add(call.get("index", place), name, arguments)


def responses(reply: Reply, event: Object) -> None:
    """A stream's last event holds the whole response."""
    for index, item in enumerate(event.get("response", event).get("output", [])):
        if item["type"] == "function_call":
            reply.add(index, item["name"], item["arguments"])
        elif item["type"] == "message":
            reply.text += "".join(part["text"] for part in item["content"])


def anthropic(reply: Reply, event: Object) -> None:
    for index, block in enumerate(event.get("content", [])):
        reply.text += block.get("text", "")
        if block["type"] == "tool_use":
            reply.add(index, block["name"], json.dumps(block["input"]))
    piece = event.get("content_block") or event.get("delta") or {}
    reply.text += piece.get("text", "")
    if piece.get("type") in ("tool_use", "input_json_delta"):
        reply.add(event["index"], piece.get("name", ""), piece.get("partial_json", ""))


READERS: dict[str, Callable[[Reply, Object], None]] = {
    "openai-chat": chat,
    "openai-responses": responses,
    "anthropic": anthropic,
}


def read_reply(provider: str, response: Response) -> Reply:
    reply, events = Reply(), [response.body]
    if response.is_streamed:
        # What follows the last line break was cut off.
        lines = response.body.split(b"\n")[:-1]
        events = [line.removeprefix(b"data: ") for line in lines if line.startswith(b"data: {")]
    for event in events:
        READERS[provider](reply, json.loads(event))
    return reply
