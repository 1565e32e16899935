"""Gives an agent responses that the official SDKs' types accept, and checks their tokens and ids.

Usage: agent_usage.py DRY_RUN, the `dry-run` program of examples/handlers.
"""

import json
import sys
from collections.abc import Callable
from dataclasses import dataclass

import botocore.eventstream
from google.genai import interactions

import event_stream
import responses
from dry_run import plain_case, raw_step
from harness import expect, replay
from request_types import REQUEST_TYPES
from responses import CALLS, Calls, Object, Sample
from sdk_types import pydantic_type
from turn_messages import PROVIDERS

# No sum of some of these equals a sum of others.
FRESH, CACHED, WRITTEN, TOOL_USE, SAID, THOUGHT = 3200, 1600, 800, 400, 200, 100
INPUT, OUTPUT = FRESH + CACHED + WRITTEN + TOOL_USE, SAID + THOUGHT
USAGE = {
    "input_tokens": INPUT,
    "cached_tokens": CACHED,
    "cache_write_tokens": WRITTEN,
    "output_tokens": OUTPUT,
    "reasoning_tokens": THOUGHT,
}
ID = "the-id"


def openai_usage(read: str, written: str) -> Object:
    return {
        f"{read}_tokens": INPUT,
        f"{read}_tokens_details": {"cached_tokens": CACHED, "cache_write_tokens": WRITTEN},
        f"{written}_tokens": OUTPUT,
        f"{written}_tokens_details": {"reasoning_tokens": THOUGHT},
        "total_tokens": INPUT + OUTPUT,
    }


def chat(sample: Sample) -> None:
    """The tokens come after the last choice, in a chunk of their own."""
    usage = openai_usage("prompt", "completion")
    sample.response.update(id=ID, usage=usage)
    for event in sample.events:
        event.update(id=ID, usage=None)
    sample.events.append(sample.events[-1] | {"choices": [], "usage": usage})


def response(sample: Sample) -> None:
    for whole in (sample.response, sample.events[-1]["response"]):
        whole.update(id=ID, usage=openai_usage("input", "output"))


def anthropic(sample: Sample) -> None:
    """A stream starts with the input's tokens, and ends with a total that replaces the output's."""
    read = {
        "input_tokens": FRESH + TOOL_USE,
        "cache_read_input_tokens": CACHED,
        "cache_creation_input_tokens": WRITTEN,
    }
    written = {"output_tokens": OUTPUT, "output_tokens_details": {"thinking_tokens": THOUGHT}}
    sample.response.update(id=ID, usage=read | written)
    sample.events[0]["message"].update(id=ID, usage=read | {"output_tokens": 1})
    # A null there leaves the count as it was.
    sample.events[-2]["usage"] = dict.fromkeys(read) | written


def gemini(sample: Sample) -> None:
    """Each chunk has the counts so far."""
    read = {"promptTokenCount": INPUT - TOOL_USE}
    usage = read | {
        "cachedContentTokenCount": CACHED,
        "toolUsePromptTokenCount": TOOL_USE,
        "candidatesTokenCount": SAID,
        "thoughtsTokenCount": THOUGHT,
        "totalTokenCount": INPUT + OUTPUT,
    }
    for count, event in enumerate(sample.events):
        event.update(responseId=ID, usageMetadata=read | {"candidatesTokenCount": count})
    for whole in (sample.response, sample.events[-1]):
        whole.update(responseId=ID, usageMetadata=usage)


def interaction(sample: Sample) -> None:
    usage = {
        "total_input_tokens": INPUT - TOOL_USE,
        "total_cached_tokens": CACHED,
        "total_tool_use_tokens": TOOL_USE,
        "total_output_tokens": SAID,
        "total_thought_tokens": THOUGHT,
        "total_tokens": INPUT + OUTPUT,
    }
    pydantic_type(interactions.UsageTypedDict)(usage)
    sample.events[0]["interaction"]["id"] = ID
    for whole in (sample.response, sample.events[-1]["interaction"]):
        whole.update(id=ID, usage=usage)


def bedrock(sample: Sample) -> None:
    """The tokens come after the message's end. The id is in a header."""
    sample.response["usage"] = {
        "inputTokens": FRESH + TOOL_USE,
        "cacheReadInputTokens": CACHED,
        "cacheWriteInputTokens": WRITTEN,
        "outputTokens": OUTPUT,
        "totalTokens": INPUT + OUTPUT,
    }
    sample.events.append({"metadata": {key: sample.response[key] for key in ("usage", "metrics")}})


def ollama(sample: Sample) -> None:
    for whole in (sample.response, sample.events[-1]):
        whole.update(prompt_eval_count=INPUT, eval_count=OUTPUT)


def server_sent(name: str | None, end: str = "") -> Callable[[list[Object]], tuple[str, bytes]]:
    """`name` is the member that also names each event."""

    def write(events: list[Object]) -> tuple[str, bytes]:
        names = [f"event: {event[name]}\n" if name else "" for event in events]
        lines = [f"{it}data: {json.dumps(event)}\n\n" for it, event in zip(names, events)]
        return "text/event-stream", ("".join(lines) + end).encode()

    return write


def json_lines(events: list[Object]) -> tuple[str, bytes]:
    return "application/x-ndjson", "".join(f"{json.dumps(it)}\n" for it in events).encode()


def frames(events: list[Object]) -> tuple[str, bytes]:
    stream = b"".join(map(event_stream.frame, events))
    expect(event_stream.parse(stream), events)
    try:
        event_stream.parse(stream.replace(b"assistant", b"Assistant"))
    except botocore.eventstream.ChecksumMismatch:
        return "application/vnd.amazon.eventstream", stream
    raise AssertionError("botocore reads a damaged frame")


@dataclass(frozen=True)
class Counting:
    sample: Callable[[Calls], Sample]
    add_usage: Callable[[Sample], None]
    # Gives a stream's content type and bytes.
    write: Callable[[list[Object]], tuple[str, bytes]]
    unreported: tuple[str, ...] = ()
    id: str | None = ID


COUNTINGS = {
    "openai-chat": Counting(responses.chat, chat, server_sent(None, "data: [DONE]\n\n")),
    "openai-responses": Counting(responses.responses, response, server_sent("type")),
    "anthropic": Counting(responses.anthropic, anthropic, server_sent("type")),
    "gemini": Counting(responses.gemini, gemini, server_sent(None), ("cache_write_tokens",)),
    "gemini-interactions": Counting(
        responses.interactions, interaction, server_sent("event_type"), ("cache_write_tokens",)
    ),
    "bedrock": Counting(responses.bedrock, bedrock, frames, ("reasoning_tokens",)),
    "ollama": Counting(
        responses.ollama,
        ollama,
        json_lines,
        ("cached_tokens", "cache_write_tokens", "reasoning_tokens"),
        None,
    ),
}


def check_provider(program: str, name: str, counting: Counting) -> None:
    provider = PROVIDERS[name]
    # A call that is refused would stop the stream before its tokens.
    sample = counting.sample(CALLS[:2])
    counting.add_usage(sample)
    provider.response(sample.response)
    for event in sample.events:
        provider.event(event)

    usage = USAGE | dict.fromkeys(counting.unreported, 0)
    whole = "application/json", json.dumps(sample.response).encode()
    for stream, (kind, body) in ((False, whole), (True, counting.write(sample.events))):
        headers = {"content-type": kind} | ({"x-amzn-RequestId": ID} if name == "bedrock" else {})
        script = [raw_step(headers, body)] * 2
        case = plain_case(name, stream) | {"tools": "plain", "script": script}
        [report] = replay([program], [case])
        # Both responses make calls, so the run ends at its limit.
        expect(report["endings"][0]["error"].partition(":")[0], "StepLimit")
        expect(report["responses"], [{"id": counting.id, "usage": usage}] * 2)
        expect(report["usage"], {key: 2 * count for key, count in usage.items()})
        expect(report["id"], counting.id)
        # This history has thinking and an image, which a script's has not.
        REQUEST_TYPES[name].check(stream)(report["requests"][1]["body"])
    print(f"{name}: the tokens and the id are read, whole and streamed")


def main(program: str) -> None:
    for name, counting in COUNTINGS.items():
        check_provider(program, name, counting)


if __name__ == "__main__":
    main(sys.argv[1])
