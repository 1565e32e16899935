"""Holds tools and tool choices to the types of the providers' official Python SDKs."""

import json
import warnings
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import anthropic.types
import botocore.exceptions
import botocore.session
import botocore.validate
import mcp.types
import ollama
import openai.types.chat
import openai.types.responses
import openai.types.responses.response_create_params
from google.genai import interactions
from google.genai import types as genai
from pydantic import TypeAdapter

from model import Object

TYPES: dict[str, tuple[Any, Any]] = {
    "openai-chat": (
        openai.types.chat.ChatCompletionFunctionToolParam,
        openai.types.chat.ChatCompletionToolChoiceOptionParam,
    ),
    "openai-responses": (
        openai.types.responses.FunctionToolParam,
        openai.types.responses.response_create_params.ToolChoice,
    ),
    "anthropic": (anthropic.types.ToolParam, anthropic.types.ToolChoiceParam),
    "gemini": (genai.Tool, genai.FunctionCallingConfig),
    "gemini-interactions": (interactions.Function, interactions.ToolChoice),
    "mcp": (mcp.types.Tool, None),
}
OLLAMA_SERVER_ONLY = {"anyOf", "properties", "required"}


@cache
def adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


@cache
def converse() -> Any:
    service = botocore.session.get_session().get_service_model("bedrock-runtime")
    return service.operation_model("Converse").input_shape


def round_trip(kind: Any, value: object) -> None:
    """The SDKs ignore unknown members and check iterables lazily, so reading alone proves little."""
    parsed = adapter(kind).validate_python(value)
    written = json.loads(adapter(kind).dump_json(parsed, by_alias=True, exclude_unset=True))
    if written != value:
        raise ValueError(f"the SDK reads {value} as {written}")


def bedrock(config: Object) -> None:
    request = {"modelId": "model", "toolConfig": config}
    botocore.validate.validate_parameters(request, converse())


def ollama_tool(tool: Object) -> None:
    """The package drops three keywords of a property that Ollama's server keeps."""
    function = tool["function"]
    properties = {
        name: {key: it for key, it in schema.items() if key not in OLLAMA_SERVER_ONLY}
        for name, schema in function["parameters"]["properties"].items()
    }
    parameters = function["parameters"] | {"properties": properties}
    round_trip(ollama.Tool, tool | {"function": function | {"parameters": parameters}})


def attempt(check: Callable[..., None], *arguments: object) -> Iterator[str]:
    try:
        with warnings.catch_warnings():
            # Gemini's SDK only warns of an unknown enum value.
            warnings.filterwarnings("error", message=".* is not a valid ")
            check(*arguments)
    except (ValueError, UserWarning, botocore.exceptions.ParamValidationError) as error:
        yield f"refused by the SDK: {str(error)[:400]}"


def faults(provider: str, tools: list[Object], choices: list[object]) -> Iterator[str]:
    if provider == "bedrock":
        yield from attempt(bedrock, {"tools": tools})
        for choice in choices:
            yield from attempt(bedrock, {"tools": tools[:1], "toolChoice": choice})
        return
    if provider == "ollama":
        for tool in tools:
            yield from attempt(ollama_tool, tool)
        if choices:
            yield "Ollama has no tool choice"
        return
    tool_type, choice_type = TYPES[provider]
    for tool in tools:
        # MCP allows annotations of a server's own, which its SDK drops, but no null.
        hints = tool.get("annotations", {})
        if None in hints.values():
            yield f"{tool['name']}: an annotation is null"
        known = {key: hint for key, hint in hints.items() if key == "title" or key.endswith("Hint")}
        yield from attempt(round_trip, tool_type, tool | {"annotations": known} if hints else tool)
    for choice in choices:
        yield from attempt(round_trip, choice_type, choice)
