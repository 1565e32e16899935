"""Each provider's rules for tool definitions, stated apart from the Rust that follows them."""

import re
from collections.abc import Iterator

from jsonschema import Draft202012Validator

from model import CLAUDE, GOOGLE, OPENAI, Object, Offer, children, nodes, target, types

NAMES = {
    **dict.fromkeys(OPENAI + CLAUDE, r"[A-Za-z0-9_-]{1,64}"),
    "gemini": r"[A-Za-z_][A-Za-z0-9_.:-]{0,63}",
    "mcp": r"[A-Za-z0-9_.-]{1,128}",
    "gemini-interactions": r"[A-Za-z_][A-Za-z0-9_.:-]{0,63}",
    "ollama": r"(?s).+",
}
COUNTS = {"openai-chat": range(129), "gemini": range(513), "bedrock": range(1, 1 << 32)}
FORMATS = {"date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"}
AJV_FORMATS = FORMATS | {"uri", "uri-reference", "uri-template", "url", "regex", "json-pointer"}
AJV_FORMATS |= {"relative-json-pointer", "int32", "int64", "float", "double"}
AJV_FORMATS |= {"byte", "binary", "password"}
TYPED = {"type", "$ref", "enum", "const"}

OLLAMA_ROOT = {"type", "properties", "required", "items", "$defs"}
OLLAMA = {"type", "description", "enum", "anyOf", "properties", "required", "items"}
COMMON = OLLAMA | {"title", "format", "additionalProperties", "$ref", "$defs"}
CLAUDE_STRICT = COMMON | {"const", "allOf", "minItems"}
GEMINI = COMMON | {"prefixItems", "minItems", "maxItems", "minimum", "maximum"}
OPENAI_STRICT = (GEMINI - {"prefixItems"}) | {"const", "pattern", "multipleOf"}
OPENAI_STRICT |= {"exclusiveMinimum", "exclusiveMaximum"}

# Anchored, with plain groups, and no letter or digit after a backslash but in a character's code.
PORTABLE = re.compile(r"\^(\[(\\[xu]|[^]\\])*\]|\\[xu\W]|\((?!\?)|[^[\\(])*\$")

METASCHEMA = Draft202012Validator(Draft202012Validator.META_SCHEMA)


def choices(schemas: list[Object]) -> tuple[int, int]:
    """How many optional parameters there are, and how many with a union type."""
    every = [node for schema in schemas for node in nodes(schema)]
    optional = sum(len(set(n.get("properties", {})) - set(n.get("required", []))) for n in every)
    return optional, sum("anyOf" in node or len(types(node)) > 1 for node in every)


def request_faults(provider: str, offered: list[Offer]) -> Iterator[str]:
    if len({offer.name for offer in offered}) != len(offered):
        yield "two tools have one name"
    if len(offered) not in COUNTS.get(provider, [len(offered)]):
        yield f"{len(offered)} tools"
    if provider in CLAUDE:
        strict = [offer.schema for offer in offered if offer.strict]
        optional, unions = choices(strict)
        if len(strict) > 20 or optional > 24 or unions > 16:
            yield f"{len(strict)} strict tools, {optional} optional and {unions} union parameters"
    for offer in offered:
        yield from (f"{offer.name}: {fault}" for fault in tool_faults(offer))


def tool_faults(offer: Offer) -> Iterator[str]:
    provider, root = offer.provider, offer.schema
    if not re.fullmatch(NAMES[provider], offer.name):
        yield "the name is refused"
    if offer.description == "" or (provider == "gemini" and offer.description is None):
        yield "the description is empty"
    if root.get("type") != "object" or not isinstance(root.get("properties"), dict):
        yield "the root is not an object with properties"
    if refused := root.keys() & {"anyOf", "oneOf", "allOf", "not", "enum", "const", "$ref"}:
        yield f"the root has {sorted(refused)}"
    for node in nodes(root):
        yield from node_faults(offer, node)
    if provider == "ollama":
        yield from unknown(root, OLLAMA_ROOT)
    if offer.strict and provider in CLAUDE and sum(choices([root])) > 10:
        yield "too many optional and union parameters for one tool"
    if offer.strict and provider in OPENAI:
        yield from openai_size_faults(root)
    if offer.strict and provider not in OPENAI + CLAUDE:
        yield "the provider has no strict mode"


def metaschema_faults(schema: Object) -> Iterator[str]:
    return (f"not draft 2020-12: {error.message}" for error in METASCHEMA.iter_errors(schema))


def node_faults(offer: Offer, node: Object) -> Iterator[str]:
    provider = offer.provider
    if "$ref" in node:
        try:
            target(offer.schema, node["$ref"])
        except KeyError:
            yield f"{node['$ref']} leads nowhere"
    if node.keys() & {"nullable", "definitions"}:
        yield "a dialect's keyword is left"
    if "pattern" in node and not PORTABLE.fullmatch(node["pattern"]):
        yield f"the pattern {node['pattern']!r} is not portable"
    if provider in (*OPENAI, *GOOGLE) and "array" in types(node) and "items" not in node:
        yield "an array has no items"
    if provider in OPENAI and "type" in node:
        branches = [it for key in ("anyOf", "oneOf", "allOf") for it in node.get(key, [])]
        if any(isinstance(it, dict) and not it.keys() & TYPED for it in branches):
            yield "a branch has no type"
    if provider == "mcp" and node.get("format", "date") not in AJV_FORMATS:
        yield f"Ajv does not know the format {node['format']}"
    if provider in CLAUDE:
        for key in node.get("properties", {}):
            if not re.fullmatch(r"[A-Za-z0-9_.-]{1,64}", key):
                yield f"the property key {key!r} is refused"
    if provider == "ollama":
        yield from unknown(node, OLLAMA)
    if provider in GOOGLE:
        yield from unknown(node, GEMINI - {"$ref", "$defs"})
        if any(type(value) not in (str, int, float) for value in node.get("enum", [])):
            yield "an enum has more than strings and numbers"
        if not set(node.get("required", [])) <= set(node.get("properties", {})):
            yield "a required member is not a property"
    if offer.strict:
        yield from strict_faults(node)
        yield from openai_faults(node) if provider in OPENAI else claude_faults(node)


def unknown(node: Object, known: set[str]) -> Iterator[str]:
    return (f"`{key}` is not taken" for key in node.keys() - known)


def strict_faults(node: Object) -> Iterator[str]:
    if not node.keys() & {"type", "anyOf", "$ref"}:
        yield "a value has no type"
    if "object" in types(node) and node.get("additionalProperties") is not False:
        yield "an object is open"
    if "array" in types(node) and not isinstance(node.get("items"), dict):
        yield "an array has no one schema for its items"
    if not all(isinstance(child, dict) for child in node.get("properties", {}).values()):
        yield "a property is a boolean schema"
    if any(isinstance(value, dict | list) for value in node.get("enum", [])):
        yield "an enum has more than scalars"


def openai_faults(node: Object) -> Iterator[str]:
    yield from unknown(node, {"$ref"} if "$ref" in node else OPENAI_STRICT)
    if "object" in types(node) and sorted(node["required"]) != sorted(node["properties"]):
        yield "not every property is required"
    if node.get("format", "date") not in FORMATS:
        yield f"the format {node['format']} is refused"


def claude_faults(node: Object) -> Iterator[str]:
    # Without references there can be no recursion.
    yield from unknown(node, CLAUDE_STRICT - {"$ref", "$defs"})
    if node.get("format", "uri") not in FORMATS | {"uri"}:
        yield f"the format {node['format']} is refused"
    if "anyOf" in node and node.keys() & {"type", "properties"}:
        yield "`anyOf` stands beside a type"
    if node.get("minItems", 0) > 1:
        yield "minItems is over 1"
    if "enum" in node and len(types(node)) > 1:
        yield "an enum has a list of types"


def depth(node: object) -> int:
    if not isinstance(node, dict):
        return 0
    return ("object" in types(node)) + max(map(depth, children(node)), default=0)


def openai_size_faults(root: Object) -> Iterator[str]:
    properties = [name for node in nodes(root) for name in node.get("properties", {})]
    enums = [[str(value) for value in node.get("enum", [])] for node in nodes(root)]
    texts = [*properties, *root.get("$defs", {}), *(text for enum in enums for text in enum)]
    longest = max((len("".join(enum)) for enum in enums if len(enum) > 250), default=0)
    sizes = {
        "properties": (len(properties), 5_000),
        "levels": (depth(root), 10),
        "enum values": (sum(map(len, enums)), 1_000),
        "characters": (sum(map(len, texts)), 120_000),
        "characters in one enum": (longest, 15_000),
    }
    return (f"{size} {what}" for what, (size, limit) in sizes.items() if size > limit)
