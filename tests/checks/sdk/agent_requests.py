"""Holds an agent's requests to the official SDKs' types, and to what their clients would send.

Usage: agent_requests.py DRY_RUN, the `dry-run` program of examples/handlers.
"""

import json
import sys
import warnings
from collections.abc import Iterator
from itertools import product
from typing import Any

from clients import CLIENTS, KEY
from dry_run import QUESTIONS, plain_case
from harness import expect, replay
from request_types import REQUEST_TYPES, GeminiRequest
from responses import CALLS, Object
from sdk_types import accepts

SYSTEM = "Be brief."
ANSWER = {"colour": "#ff8800"}
_, TOOL, ARGUMENTS = CALLS[0]

ANY_TOOL: list[Object] = [{"all": "allowed"}, {"all": "forced"}, {"named": TOOL}]
NO_TOOL: list[Object] = [{"all": "forbidden"}]
SOME_TOOLS: list[Object] = [{"among": [mode, [TOOL, "wait"]]} for mode in ("allowed", "forced")]
CHOICES = {"anthropic": ANY_TOOL + NO_TOOL, "bedrock": ANY_TOOL, "ollama": []}
HAVE_STRICT_TOOLS = {"openai-chat", "openai-responses", "anthropic", "bedrock"}
# What is inside these is a schema, arguments or a result, and may have any member.
OPEN = {"parameters", "parametersJsonSchema", "input_schema", "schema", "responseJsonSchema"}
OPEN |= {"json", "args", "arguments", "response", "result"}
OPEN_PATHS = {"format", "messages.content.input", "messages.content.toolUse.input"}
# OpenAI's SDK gives these no type.
OPEN_PATHS |= {"tool_choice.allowed_tools.tools", "tool_choice.tools"}
# An SDK's other headers only describe it.
HEADERS = {"content-type", "authorization", "x-api-key", "x-goog-api-key", "anthropic-version"}
# The runtime sends Anthropic an older version and key header than its SDK does. Both sets are
# pinned, so that a change on either side is seen.
JSON = {"content-type": "application/json"}
ANTHROPICS_HEADERS = JSON | {"anthropic-version": "2026-10-21", "authorization": f"Bearer {KEY}"}
OLDER_HEADERS = JSON | {"anthropic-version": "2023-06-01", "x-api-key": KEY}


def cases(provider: str) -> Iterator[Object]:
    """The last request of each holds a call, its result, an answer and a question."""
    choices = CHOICES.get(provider, ANY_TOOL + NO_TOOL + SOME_TOOLS)
    offers = [(None, None), *product(("plain", "strict"), (None, *choices))]
    settings = [(None, None), (SYSTEM, 777)]
    for stream, (tools, choice), answer, (system, max_tokens) in product(
        (False, True), offers, (None, "native", "tool"), settings
    ):
        end = {"answer": ANSWER} if answer else {"text": "Far."}
        calls = [{"call": [TOOL, ARGUMENTS]}] if tools else []
        # A forced call comes before the answer to each question.
        again = calls if choice == {"all": "forced"} else []
        yield plain_case(provider, stream) | {
            "system": system,
            "max_tokens": max_tokens,
            "tools": tools,
            "choice": choice,
            "answer": answer,
            "questions": QUESTIONS,
            "script": [*calls, end, *again, end],
        }


def at(value: Any, path: str) -> Any:
    for key in path.split("."):
        if value is not None:
            value = value[int(key)] if isinstance(value, list) else value.get(key)
    return value


def check_settings(case: Object, bodies: list[Object]) -> None:
    """A body that left a setting out would pass its type."""
    places = REQUEST_TYPES[case["provider"]]
    for body in bodies:
        expect(SYSTEM in str(at(body, places.system)), case["system"] is not None)
        required = 16384 if case["provider"] == "anthropic" else None
        expect(at(body, places.max_tokens), case["max_tokens"] or required)
        expect("colour" in str(at(body, places.answer)), case["answer"] == "native")
        tools = json.dumps(at(body, places.tools))
        expect(TOOL in tools, case["tools"] is not None)
        if case["answer"]:
            expect("colour" in tools, case["answer"] == "tool")
        if case["tools"] and case["provider"] in HAVE_STRICT_TOOLS:
            expect('"strict": true' in tools, case["tools"] == "strict")
    if places.choice:
        # Anthropic has no way to allow the answer's tool alone, so the turn enforces that.
        is_unsaid = (case["provider"], case["answer"], [case["choice"]]) == (
            "anthropic",
            "tool",
            NO_TOOL,
        )
        expect(at(bodies[0], places.choice) is None, case["choice"] is None or is_unsaid)
    history = json.dumps(bodies[-1][places.history])
    has_run = case["tools"] and case["choice"] not in NO_TOOL
    wanted = [QUESTIONS[0], *([TOOL, "2000"] if has_run else []), QUESTIONS[1]]
    expect(sorted(wanted, key=history.index), wanted)


def misspellings(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """Each member's path, and `value` with that member's name changed."""
    if isinstance(value, list):
        for place, item in enumerate(value):
            for inner, changed in misspellings(item, path):
                yield inner, [*value[:place], changed, *value[place + 1 :]]
    elif isinstance(value, dict):
        for key, member in value.items():
            own = f"{path}.{key}" if path else key
            yield own, {name + "x" * (name == key): it for name, it in value.items()}
            if key not in OPEN and own not in OPEN_PATHS:
                for inner, changed in misspellings(member, own):
                    yield inner, value | {key: changed}


def check_bodies(program: str, provider: str) -> str:
    all_cases, count, tried = list(cases(provider)), 0, set[str]()
    for case, report in zip(all_cases, replay([program], all_cases), strict=True):
        check = REQUEST_TYPES[provider].check(case["stream"])
        bodies = [request["body"] for request in report["requests"]]
        try:
            expect(report["endings"], [{"answer": ANSWER if case["answer"] else "Far."}] * 2)
            check_settings(case, bodies)
            for body in bodies:
                check(body)
                for path, changed in misspellings(body):
                    if path not in tried and accepts(check, changed):
                        raise AssertionError(f"the SDK check accepts a misspelt {path}")
                    tried.add(path)
        except Exception:
            print(f"in the case {json.dumps(case)}", file=sys.stderr)
            raise
        count += len(bodies)
    return f"{count} requests pass, and fail with any of {len(tried)} members misspelt"


def check_heads(program: str, provider: str) -> str:
    client = CLIENTS[provider]
    for model, stream in product(client.models, (False, True)):
        [report] = replay([program], [plain_case(provider, stream) | {"model": model}])
        [ours], theirs = report["requests"], client.request(model, stream)
        expect((ours["method"], ours["url"]), (theirs["method"], theirs["url"]))
        headers = {name: it for name, it in theirs["headers"].items() if name in HEADERS}
        if provider == "anthropic":
            expect(headers, ANTHROPICS_HEADERS)
            headers = OLDER_HEADERS
        expect(ours["headers"], headers)
        # Ollama alone streams unless it is told not to.
        for key, default in (("model", None), ("stream", provider == "ollama")):
            expect(ours["body"].get(key, default), theirs["body"].get(key, default))
        if provider == "gemini":
            expect(set(GeminiRequest.model_fields), set(theirs["body"]))
    if provider == "anthropic":
        return "the URL is the SDK's, and the headers are older than its own"
    return "the URL and headers are the SDK's"


def forbid_network(event: str, _: object) -> None:
    if event in ("socket.connect", "socket.getaddrinfo"):
        raise SystemExit("a client did not use its mock transport")


def main(program: str) -> None:
    sys.addaudithook(forbid_network)
    # Gemini's SDK only warns of an unknown enum value.
    warnings.filterwarnings("error", message=".* is not a valid ")
    for provider in REQUEST_TYPES:
        print(f"{provider}: {check_bodies(program, provider)}; {check_heads(program, provider)}")


if __name__ == "__main__":
    main(sys.argv[1])
