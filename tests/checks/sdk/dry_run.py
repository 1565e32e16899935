"""Writes cases for the `dry-run` program of examples/handlers."""

from clients import CLIENTS, KEY, ORIGIN
from responses import Object

QUESTIONS = ["How far is it?", "And back?"]


def plain_case(provider: str, stream: bool) -> Object:
    client = CLIENTS[provider]
    place = {"base_url": ORIGIN + client.prefix, "model": client.models[0], "key": KEY}
    script = {"questions": QUESTIONS[:1], "script": [{"text": "Far."}]}
    return {"provider": provider, "stream": stream, **place, **script}


def raw_step(headers: dict[str, str], body: bytes) -> Object:
    return {"response": {"headers": headers, "body": list(body)}}
