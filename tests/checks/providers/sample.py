"""Samples calls from a definition's keywords alone, as a model that reads no description would."""

import math
import random
from fractions import Fraction
from typing import Any

from rstr.xeger import Xeger

from model import Object, target, types

FORMATTED = {
    "date-time": "2031-03-09T06:15:00Z",
    "date": "2031-03-09",
    "time": "06:15:00Z",
    "duration": "P2DT3H",
    "email": "pilot@example.com",
    "hostname": "quay.example.com",
    "ipv4": "192.0.2.7",
    "ipv6": "2001:db8::7",
    "uri": "https://example.com/tides",
    "uri-reference": "/tides",
    "uuid": "3f2b8c1e-5d4a-4b6f-9c7e-1a2b3c4d5e6f",
}
TEXTS = ["quay", "north quay", "tide tables", "größe", "a", "", "x" * 300]
SCALARS = ["string", "integer", "number", "boolean", "null"]
# Below this depth a sample takes the shortest way out, so that recursion ends.
SHALLOW = 5
# Some recursion has no way out.
MAX_STEPS = 2_000


class Sampler:
    def __init__(self, root: Object, seed: str) -> None:
        self.root, self.random = root, random.Random(seed)
        self.steps = 0

    def call(self) -> Any:
        self.steps = 0
        return self.value(self.root)

    def value(self, schema: Any, depth: int = 0) -> Any:
        self.steps += 1
        if not isinstance(schema, dict) or depth > 4 * SHALLOW or self.steps > MAX_STEPS:
            return "anything"
        if "$ref" in schema:
            return self.value(target(self.root, schema["$ref"]), depth + 1)
        if "const" in schema:
            return schema["const"]
        if schema.get("enum"):
            return self.random.choice(schema["enum"])
        if (branches := schema.get("anyOf") or schema.get("oneOf")) and "properties" not in schema:
            branch = self.random.choice(branches)
            return self.value(min(branches, key=heft) if depth > SHALLOW else branch, depth)
        match self.random.choice(types(schema) or SCALARS):
            case "object":
                return self.members(schema, depth + 1)
            case "array":
                return self.items(schema, depth + 1)
            case "string":
                return self.string(schema)
            case "boolean":
                return self.random.random() < 0.5
            case "null":
                return None
            case kind:
                return self.number(schema, whole=kind == "integer")

    def members(self, schema: Object, depth: int) -> Object:
        chance = self.random.choice([0, 0.5, 1]) if depth <= SHALLOW else 0
        required = schema.get("required", [])
        chosen = {
            name: self.value(member, depth)
            for name, member in schema.get("properties", {}).items()
            if name in required or self.random.random() < chance
        }
        others = schema.get("additionalProperties", True)
        if others is not False and self.random.random() < chance / 4:
            chosen["unlisted"] = self.value(others, depth)
        return chosen

    def items(self, schema: Object, depth: int) -> list[Any]:
        more = self.random.randrange(3) if depth <= SHALLOW else 0
        count = int(min(schema.get("minItems", 0) + more, schema.get("maxItems", math.inf)))
        schemas = [*schema.get("prefixItems", []), *[schema.get("items", True)] * count]
        return [self.value(item, depth) for item in schemas[:count]]

    def string(self, schema: Object) -> str:
        if schema.get("format") in FORMATTED:
            return FORMATTED[schema["format"]]
        if "pattern" in schema and r"\p" not in schema["pattern"]:
            return str(Xeger(self.random).xeger(schema["pattern"]))
        return self.random.choice(TEXTS).ljust(int(schema.get("minLength", 0)), "x")

    def number(self, schema: Object, *, whole: bool) -> int | float:
        step = Fraction(str(schema.get("multipleOf", 1 if whole else 0.25)))
        bounds = [schema[key] for key in BOUNDS if key in schema and abs(schema[key]) < 2**53]
        near = [Fraction(str(anchor)) // step for anchor in [1, 7, -3, 4000, *bounds]]
        candidates = [(multiple + offset) * step for multiple in near for offset in (-1, 0, 1)]
        fitting = [
            n for n in candidates if all(BOUNDS[k](n, schema[k]) for k in BOUNDS if k in schema)
        ]
        chosen = self.random.choice(fitting or candidates)
        return int(chosen) if chosen.denominator == 1 else float(chosen)


BOUNDS: dict[str, Any] = {
    "minimum": lambda value, bound: value >= bound,
    "maximum": lambda value, bound: value <= bound,
    "exclusiveMinimum": lambda value, bound: value > bound,
    "exclusiveMaximum": lambda value, bound: value < bound,
}


def heft(schema: object) -> int:
    return len(str(schema)) + 1000 * str(schema).count("$ref")
