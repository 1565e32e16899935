"""Feeds a turn responses that the official SDKs' types accept, and holds its messages to them.

Usage: turn_messages.py REPLAY, the `replay` program of examples/handlers.
"""

import json
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import anthropic.types
import botocore.exceptions
import botocore.session
import botocore.validate
import mcp.types
import ollama
import openai.types.chat
import openai.types.responses
from google.genai import interactions
from google.genai import types as genai
from pydantic import ConfigDict, TypeAdapter

import responses
from responses import CALLS, Object, Sample

Check = Callable[[Object], None]


def pydantic_type(kind: Any, config: ConfigDict | None = None) -> Check:
    """The SDKs ignore unknown members and check iterables lazily, so a value must also survive."""
    adapter: TypeAdapter[Any] = TypeAdapter(kind, config=config)

    def plain(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: plain(member) for key, member in value.items()}
        if isinstance(value, list | Iterator):
            return [plain(item) for item in value]
        if hasattr(value, "model_dump"):
            return value.model_dump(mode="json", by_alias=True, exclude_unset=True)
        return value

    def check(value: Object) -> None:
        read = plain(adapter.validate_python(value))
        if read != value:
            raise ValueError(f"the SDK reads {value} as {read}")

    return check


def gemini_content(value: Object) -> None:
    """This SDK forbids unknown members itself, and rewrites base64, so it only has to read."""
    genai.Content.model_validate_json(json.dumps(value))


def interaction(value: Object) -> None:
    """This SDK adds the text of the last output to what it reads."""
    read = interactions.Interaction.model_validate(value)
    expect([step.type for step in read.steps or []], [step["type"] for step in value["steps"]])


def interaction_step(value: Object) -> None:
    """Its models keep what they do not know, and its parameter types do not."""
    if isinstance(value.get("result"), dict):
        # The SDK spells "any object" as a type with no members.
        value = value | {"result": {}}
    # An image's data may also be a buffer or a file, which pydantic has no schema for.
    pydantic_type(interactions.StepParam, ConfigDict(arbitrary_types_allowed=True))(value)


def ollama_message(value: Object) -> None:
    """This client wraps each image before it makes a `Message`."""
    images = [ollama.Image(value=image) for image in value.get("images", [])]
    message = ollama.Message.model_validate(value | {"images": images} if images else value)
    read = message.model_dump(mode="json", exclude_unset=True)
    if read != value:
        raise ValueError(f"the SDK reads {value} as {read}")


def bedrock_shape(name: str) -> Check:
    shape = botocore.session.get_session().get_service_model("bedrock-runtime").shape_for(name)
    return lambda value: botocore.validate.validate_parameters(value, shape)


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


def expect(actual: object, wanted: object) -> None:
    if actual != wanted:
        raise AssertionError(f"got {actual}, wanted {wanted}")


def replay(command: list[str], lines: list[Object]) -> list[Object]:
    text = "\n".join(json.dumps(line) for line in lines)
    done = subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


def expect_refusal(check: Check, message: Object) -> None:
    """Shows that `check` looks as deep as the results, by misspelling the id of each."""
    text = json.dumps(message)
    for key in ("tool_call_id", "call_id", "tool_use_id", "toolUseId", "id", "tool_name"):
        text = text.replace(f'"{key}"', '"misspelt"')
    try:
        check(json.loads(text))
    except (ValueError, botocore.exceptions.ParamValidationError):
        return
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
