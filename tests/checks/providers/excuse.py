"""Decides whether a refused call breaks only constraints that its definition states in words.

The breaches come from an independent validator, run on the tool's own schema.
"""

import copy
import json
import random
import re
from collections.abc import Iterable, Iterator
from itertools import accumulate, chain
from typing import Any, cast

from jsonschema import Draft202012Validator, FormatChecker, ValidationError, validators
from rstr.xeger import Xeger

from model import Object, Offer, forces_nulls, target
from sample import FORMATTED

# A sample is the one valid value that is known for its format, or else plain text.
FORMATS = FormatChecker(formats=[])
for format_name, known in FORMATTED.items():

    def conforms(value: object, known: str = known) -> bool:
        return not isinstance(value, str) or value == known

    FORMATS.checks(format_name)(conforms)

# How a description states each keyword; `{}` is the keyword's value.
STATED = {
    "minimum": r"(at least|from) {}",
    "maximum": r"(at most|to) {}",
    "exclusiveMinimum": r"above {}",
    "exclusiveMaximum": r"below {}",
    "multipleOf": r"multiple of {}",
    "minLength": r"(at least|exactly) {} character|{} to \d+ character",
    "maxLength": r"(at most|exactly|to) {} character",
    "minItems": r"(at least|exactly) {} item|{} to \d+ item",
    "maxItems": r"(at most|exactly|to) {} item",
    "minProperties": r"(at least|exactly) {} key|{} to \d+ key",
    "maxProperties": r"(at most|exactly|to) {} key",
    "format": r"in {} format",
    "uniqueItems": r"no repeated items",
    "additionalProperties": r"no other members|only the members",
    "unevaluatedProperties": r"no other members|members of cases|only the members",
    "enum": r"[Mm]ust be (one of|[^a-z]|true|false)",
    "const": r"[Mm]ust be ([^a-z]|true|false)",
}
# The same for keywords that hold subschemas, whose breaches lie anywhere beneath them.
STATED_ABOVE = {
    "anyOf": r"at least one of these cases",
    "oneOf": r"exactly one of these cases",
    "not": r"[Mm]ust not",
    "then": r", when ",
    "else": r", unless ",
    "dependentRequired": r"whenever `",
    "dependentSchemas": r"whenever `",
    "contains": r"items? that would",
    "minContains": r"items? that would",
    "maxContains": r"items? that would",
    "propertyNames": r"each member's name",
    "patternProperties": r"whose name matches",
    "prefixItems": r"item number|further item",
    "items": r"item number|further item",
    "additionalProperties": r"any other member",
}
# A description quotes a schema as JSON, or by a name that the tool's description spells out.
QUOTE = re.compile(r"match the schema (?=[{#])")
SPELT_OUT = re.compile(r"^The schema #/\$defs/(\S+) is (.*)$", re.MULTILINE)
# A pattern may hold slashes, so each one is tried as its end.
EXPRESSION = re.compile(r"regular expression /(?=(.*))")
PATTERN_SAMPLES = 50
CLOSERS = ("additionalProperties", "unevaluatedProperties")
APPLICATORS = ("anyOf", "oneOf", "not", "contains")


def ascii_pattern(_: object, pattern: str, value: object, __: object) -> Iterator[ValidationError]:
    """In ECMA-262, unlike Python, the classes of digits and of word characters are ASCII."""
    if isinstance(value, str) and not re.search(pattern, value, re.ASCII):
        yield ValidationError(f"{value!r} does not match {pattern!r}")


Oracle = validators.extend(Draft202012Validator, {"pattern": ascii_pattern})  # type: ignore[no-untyped-call]


def is_valid(schema: Object, call: object) -> bool:
    return bool(Oracle(schema, format_checker=FORMATS).is_valid(call))


def unexcused(offer: Offer, schema: Object, call: Object) -> str | None:
    """Why `call`, which is valid under `offer`, should not have been refused by `schema`'s tool."""
    validator = Oracle(schema, format_checker=FORMATS)
    if forces_nulls(offer):
        call = copy.deepcopy(call)
        for error in list(beneath(validator.iter_errors(call))):
            drop_null(call, list(error.absolute_path))
    errors = list(validator.iter_errors(call))
    if not errors:
        return "it breaks nothing"
    unstated = [error for error in causes(errors) if not is_stated(offer, call, error)]
    return f"no description says: {unstated[0].message[:200]}" if unstated else None


def causes(errors: list[ValidationError]) -> Iterator[ValidationError]:
    """Leaves out the members that are unevaluated only because the schema declaring them failed."""
    for error in errors:
        inside = [other.absolute_path for other in errors if other.validator != error.validator]
        place = list(error.absolute_path)
        if error.validator != "unevaluatedProperties" or all(
            list(path)[: len(place)] != place for path in inside
        ):
            yield error


def beneath(errors: Iterable[ValidationError]) -> Iterator[ValidationError]:
    for error in errors:
        yield error
        yield from beneath(error.context or [])


def drop_null(value: Any, path: list[str | int]) -> None:
    for step in path[:-1]:
        value = value[step]
    if path and isinstance(value, dict) and value.get(path[-1], "") is None:
        del value[path[-1]]


def is_stated(offer: Offer, call: Object, error: ValidationError) -> bool:
    here = descriptions(offer, list(error.absolute_path))
    written = error.validator_value
    value = re.escape(written if isinstance(written, str) else json.dumps(written))
    # The schema `false` has no keyword. The long form of a schema refuses a key with it.
    keyword = error.validator or "additionalProperties"
    patterns = [STATED[key].replace("{}", value) for key in STATED if key == keyword]
    patterns += [STATED_ABOVE[key] for key in STATED_ABOVE if key in error.absolute_schema_path]
    if error.validator == "oneOf" and not error.context:
        patterns.append("exactly one of the alternatives")
    if any(re.search(pattern, here) for pattern in patterns):
        return True
    if error.validator == "pattern" and any(is_respelt(error, it) for it in expressions(here)):
        return True
    if any(is_quoted(schema, call, error) for schema in quotations(offer, here)):
        return True
    branches: dict[object, list[ValidationError]] = {}
    for inner in error.context or []:
        branches.setdefault(inner.relative_schema_path[0], []).append(inner)
    return any(
        all(is_stated(offer, call, inner) for inner in causes(each)) for each in branches.values()
    )


def expressions(text: str) -> Iterator[str]:
    for rest in EXPRESSION.findall(text):
        yield from (rest[: end.start()] for end in re.finditer("/", rest))


def is_respelt(error: ValidationError, stated: str) -> bool:
    """Whether `stated` is the pattern that `error` breaks, as written or in its portable form."""
    written = str(error.validator_value)
    if stated == written:
        return True
    try:
        first, second = re.compile(written, re.ASCII), re.compile(stated, re.ASCII)
    except re.error:
        return False
    xeger = Xeger(random.Random(written))
    drawn = (xeger.xeger(it) for _ in range(PATTERN_SAMPLES) for it in (written, stated))
    texts = chain([str(error.instance)], drawn)
    return all(bool(first.search(text)) == bool(second.search(text)) for text in texts)


def quotations(offer: Offer, text: str) -> Iterator[Object]:
    """The schemas that `text` quotes, each with the definitions that the tool spells out."""
    named = {name: json.loads(it) for name, it in SPELT_OUT.findall(offer.description or "")}
    for quote in QUOTE.finditer(text):
        rest = text[quote.end() :]
        if rest.startswith("{"):
            yield {"$defs": named, "allOf": [json.JSONDecoder().raw_decode(rest)[0]]}
        elif names := [name for name in named if rest.startswith(f"#/$defs/{name}")]:
            yield {"$defs": named, "$ref": f"#/$defs/{max(names, key=len)}"}


def is_quoted(schema: Object, call: Object, error: ValidationError) -> bool:
    """Whether `schema` finds the same breach, from the faulty value or from one that holds it."""
    validator = Oracle(schema, format_checker=FORMATS)
    path = list(error.absolute_path)
    values = accumulate(path, lambda value, step: value[step], initial=cast(Any, call))
    return any(
        list(found.absolute_path) == path[depth:] and is_same_breach(found, error)
        for depth, value in enumerate(values)
        for found in beneath(validator.iter_errors(value))
    )


def is_same_breach(found: ValidationError, error: ValidationError) -> bool:
    if found.validator != error.validator:
        return found.validator in CLOSERS and error.validator in CLOSERS
    if error.validator == "pattern":
        return is_respelt(error, str(found.validator_value))
    # Subschemas may be printed differently. Any other message names the keyword's value.
    return error.validator in (*CLOSERS, *APPLICATORS) or found.message == error.message


def descriptions(offer: Offer, path: list[str | int]) -> str:
    """All that the definition says about the value at `path` and about those that hold it."""
    texts = [offer.description or ""]
    level: list[Any] = [offer.schema]
    for step in [*path, None]:
        applying = [each for schema in level for each in in_place(offer.schema, schema)]
        texts += [schema.get("description", "") for schema in applying]
        level = [
            schema.get("properties", {}).get(step, schema.get("additionalProperties"))
            if isinstance(step, str)
            else schema.get("items")
            for schema in applying
        ]
    return "\n".join(texts)


def in_place(root: Object, schema: Any) -> Iterator[Object]:
    if isinstance(schema, dict):
        yield schema
        linked = [target(root, schema["$ref"])] if "$ref" in schema else []
        for inner in [*schema.get("anyOf", []), *linked]:
            yield from in_place(root, inner)
