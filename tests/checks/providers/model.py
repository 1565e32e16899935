"""What the checks share: JSON, one offered tool, and a walk over subschemas."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

Object = dict[str, Any]

OPENAI = ("openai-chat", "openai-responses")
GOOGLE = ("gemini", "gemini-interactions")
CLAUDE = ("anthropic", "bedrock")

ONE = ("items", "contains", "unevaluatedItems", "not", "if", "then", "else")
ONE_FOR_MEMBERS = ("additionalProperties", "unevaluatedProperties", "propertyNames")
LISTS = ("allOf", "anyOf", "oneOf", "prefixItems")
MAPS = ("properties", "patternProperties", "dependentSchemas", "$defs")


@dataclass(frozen=True)
class Offer:
    """One tool, taken out of its provider's envelope."""

    provider: str
    name: str
    description: str | None
    schema: Object
    strict: bool


def forces_nulls(offer: Offer) -> bool:
    return offer.strict and offer.provider in OPENAI


def offers(provider: str, tools: list[Object]) -> list[Offer]:
    if provider == "gemini":
        tools = [each for tool in tools for each in tool["functionDeclarations"]]
    found = []
    for tool in tools:
        match provider:
            case "openai-chat" | "ollama":
                body, schema = tool["function"], tool["function"]["parameters"]
            case "bedrock":
                body, schema = tool["toolSpec"], tool["toolSpec"]["inputSchema"]["json"]
            case "openai-responses" | "gemini-interactions":
                body, schema = tool, tool["parameters"]
            case "anthropic":
                body, schema = tool, tool["input_schema"]
            case "gemini":
                body, schema = tool, tool["parametersJsonSchema"]
            case _:
                body, schema = tool, tool["inputSchema"]
        strict = body.get("strict", False)
        found.append(Offer(provider, body["name"], body.get("description"), schema, strict))
    return found


def children(schema: Object) -> Iterator[Any]:
    yield from (schema[key] for key in ONE + ONE_FOR_MEMBERS if key in schema)
    for key in LISTS:
        yield from schema.get(key, [])
    for key in MAPS:
        yield from schema.get(key, {}).values()


def nodes(schema: Any) -> Iterator[Object]:
    """A schema and its subschemas, other than `true` and `false`."""
    if isinstance(schema, dict):
        yield schema
        for child in children(schema):
            yield from nodes(child)


def types(schema: Object) -> list[str]:
    named = schema.get("type", [])
    return [named] if isinstance(named, str) else list(named)


def target(root: Object, reference: str) -> Any:
    return root if reference == "#" else root["$defs"][reference.removeprefix("#/$defs/")]
