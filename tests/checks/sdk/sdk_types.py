"""Holds a value to a type of an official SDK, so that an unknown member fails."""

import json
from collections.abc import Callable, Iterator
from typing import Any

import botocore.exceptions
import botocore.session
import botocore.validate
import ollama
from google.genai import interactions
from google.genai import types as genai
from pydantic import ConfigDict, TypeAdapter

from harness import expect
from responses import Object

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


# An image's data may also be a buffer or a file, which pydantic has no schema for.
ANY_CLASS = ConfigDict(arbitrary_types_allowed=True)
STEP = pydantic_type(interactions.StepParam, ANY_CLASS)


def interaction_step(value: Object) -> None:
    """Its models keep what they do not know, and its parameter types do not."""
    if isinstance(value.get("result"), dict):
        # The SDK spells "any object" as a type with no members.
        value = value | {"result": {}}
    STEP(value)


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


def accepts(check: Check, value: Object) -> bool:
    try:
        check(value)
    except (ValueError, botocore.exceptions.ParamValidationError):
        return False
    return True
