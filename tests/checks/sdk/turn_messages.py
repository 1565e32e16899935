"""Feeds a turn responses that the official SDKs' types accept, and holds its messages to them.

Usage: turn_messages.py REPLAY, the `replay` program of examples/handlers.
"""

import json
import sys
from collections.abc import Callable
from dataclasses import dataclass

import anthropic.types
import mcp.types
import ollama
import openai.types.chat
import openai.types.responses
from google.genai import interactions
from google.genai import types as genai

import responses
from harness import expect, replay
from responses import CALLS, Object, Sample
from sdk_types import (
    Check,
    accepts,
    bedrock_shape,
    gemini_content,
    interaction,
    interaction_step,
    ollama_message,
    pydantic_type,
)


@dataclass(frozen=True)
class Provider:
    sample: Sample
    response: Check
    event: Check
    message: Check
    # Each result's call id, and whether it reports a failure.
    results: Callable[[list[Object]], list[tuple[str, bool]]]


PROVIDERS = {
    "openai-chat": Provider(
        responses.chat(),
        pydantic_type(openai.types.chat.ChatCompletion),
        pydantic_type(openai.types.chat.ChatCompletionChunk),
        pydantic_type(openai.types.chat.ChatCompletionMessageParam),
        lambda sent: [(m["tool_call_id"], m["content"].startswith("Error: ")) for m in sent],
    ),
    "openai-responses": Provider(
        responses.responses(),
        pydantic_type(openai.types.responses.Response),
        pydantic_type(openai.types.responses.ResponseStreamEvent),
        pydantic_type(openai.types.responses.ResponseInputItemParam),
        lambda sent: [(m["call_id"], str(m["output"]).startswith("Error: ")) for m in sent],
    ),
    "anthropic": Provider(
        responses.anthropic(),
        pydantic_type(anthropic.types.Message),
        pydantic_type(anthropic.types.RawMessageStreamEvent),
        pydantic_type(anthropic.types.MessageParam),
        lambda sent: [(b["tool_use_id"], b.get("is_error", False)) for b in sent[0]["content"]],
    ),
    "gemini": Provider(
        responses.gemini(),
        pydantic_type(genai.GenerateContentResponse),
        pydantic_type(genai.GenerateContentResponse),
        gemini_content,
        lambda sent: [
            (part["functionResponse"]["id"], "error" in part["functionResponse"]["response"])
            for part in sent[0]["parts"]
        ],
    ),
    "gemini-interactions": Provider(
        responses.interactions(),
        interaction,
        pydantic_type(interactions.InteractionSSEEvent),
        interaction_step,
        lambda sent: [(step["call_id"], step.get("is_error", False)) for step in sent],
    ),
    "bedrock": Provider(
        responses.bedrock(),
        bedrock_shape("ConverseResponse"),
        bedrock_shape("ConverseStreamOutput"),
        bedrock_shape("Message"),
        lambda sent: [
            (block["toolResult"]["toolUseId"], block["toolResult"].get("status") == "error")
            for block in sent[0]["content"]
        ],
    ),
    "ollama": Provider(
        responses.ollama(),
        pydantic_type(ollama.ChatResponse),
        pydantic_type(ollama.ChatResponse),
        ollama_message,
        lambda sent: [
            (id_, m["content"].startswith("Error: "))
            for m, (id_, name, _) in zip(sent, CALLS, strict=True)
            if m["tool_name"] == name
        ],
    ),
}


def expect_refusal(check: Check, message: Object) -> None:
    """Shows that `check` looks as deep as the results, by misspelling the id of each."""
    text = json.dumps(message)
    for key in ("tool_call_id", "call_id", "tool_use_id", "toolUseId", "id", "tool_name"):
        text = text.replace(f'"{key}"', '"misspelt"')
    if accepts(check, json.loads(text)):
        raise AssertionError(f"the SDK check accepts {text}")


def check_provider(program: str, name: str, provider: Provider) -> None:
    sample = provider.sample
    provider.response(sample.response)
    for event in sample.events:
        provider.event(event)
    messages = replay([program, name], [sample.response])
    for message in messages:
        provider.message(message)
    expect_refusal(provider.message, messages[-1])
    expect(messages[: len(sample.own)], sample.own)
    failures = [("c0", False), ("c1", False), ("c2", False), ("c3", True), ("c4", True)]
    expect(provider.results(messages[len(sample.own) :]), failures)
    expect(replay([program, name, "--stream"], sample.events), messages)
    print(f"{name}: {len(messages)} messages pass, and {len(sample.events)} events give the same")


def check_mcp(program: str) -> None:
    endings: list[object] = []
    for id_, name, arguments in CALLS:
        call: Object = {"method": "tools/call", "params": {"name": name, "arguments": arguments}}
        pydantic_type(mcp.types.CallToolRequest)(call)
        [response] = replay([program, "mcp"], [{"jsonrpc": "2.0", "id": id_, **call}])
        expect(response["id"], id_)
        if "error" in response:
            pydantic_type(mcp.types.JSONRPCError)(response)
            endings.append(response["error"]["code"])
        else:
            pydantic_type(mcp.types.CallToolResult)(response["result"])
            endings.append(response["result"]["isError"])
    expect(endings, [False, False, False, True, -32602])
    print(f"mcp: {len(endings)} responses pass")


def main(program: str) -> None:
    for name, provider in PROVIDERS.items():
        check_provider(program, name, provider)
    check_mcp(program)


if __name__ == "__main__":
    main(sys.argv[1])
