"""What each official client would send. Its transport is a mock, so nothing leaves the process."""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from unittest.mock import patch

import anthropic
import botocore.auth
import botocore.awsrequest
import botocore.serialize
import botocore.session
import botocore.tokens
import httpx
import httpx2
import ollama
import openai
from google import genai

from responses import Object

ORIGIN = "https://model.test"
KEY = "a-key"


class Sent(BaseException):
    """Ends a client's call with its request. No client retries or wraps it."""

    def __init__(self, method: str, url: object, headers: Any, body: bytes) -> None:
        named = {name.lower(): value for name, value in headers.items()}
        self.request = {"method": method, "url": str(url), "headers": named}
        self.request["body"] = json.loads(body)


def stop(request: Any) -> Any:
    raise Sent(request.method, request.url, request.headers, request.read())


def mock() -> httpx2.Client:
    return httpx2.Client(transport=httpx2.MockTransport(stop))


def openai_client() -> openai.OpenAI:
    return openai.OpenAI(api_key=KEY, base_url=f"{ORIGIN}/v1", http_client=mock())


def google_client() -> genai.Client:
    options = genai.types.HttpOptions(base_url=ORIGIN, httpx_client=mock())
    return genai.Client(api_key=KEY, http_options=options)


def chat(model: str, stream: bool) -> None:
    openai_client().chat.completions.create(model=model, messages=[], stream=stream)


def responses(model: str, stream: bool) -> None:
    openai_client().responses.create(model=model, input=[], stream=stream)


def messages(model: str, stream: bool) -> None:
    client = anthropic.Anthropic(api_key=KEY, base_url=ORIGIN, http_client=mock())
    client.messages.create(model=model, messages=[], max_tokens=1, stream=stream)


def gemini(model: str, stream: bool) -> None:
    config: genai.types.GenerateContentConfigDict = {
        "system_instruction": "s",
        "tools": [{"function_declarations": [{"name": "t"}]}],
        "tool_config": {"function_calling_config": {"allowed_function_names": ["t"]}},
        "max_output_tokens": 1,
        "automatic_function_calling": {"disable": True},
    }
    with google_client() as client:
        if stream:
            next(client.models.generate_content_stream(model=model, contents="q", config=config))
        else:
            client.models.generate_content(model=model, contents="q", config=config)


def interactions(model: str, stream: bool) -> None:
    with google_client() as client:
        client.interactions.create(model=model, input="q", stream=stream)


def bedrock(model: str, stream: bool) -> None:
    """Only the serializer and the signer, since a client would look for credentials."""
    service = botocore.session.get_session().get_service_model("bedrock-runtime")
    operation = service.operation_model("ConverseStream" if stream else "Converse")
    serializer = botocore.serialize.create_serializer(service.protocol)
    parts = serializer.serialize_to_request({"modelId": model, "messages": []}, operation)
    botocore.awsrequest.prepare_request_dict(parts, ORIGIN)
    request = botocore.awsrequest.create_request_object(parts)
    botocore.auth.BearerAuth(botocore.tokens.FrozenAuthToken(KEY)).add_auth(request)
    raise Sent(request.method, request.url, request.headers, request.body)


def ollama_chat(model: str, stream: bool) -> None:
    with patch.dict(os.environ, OLLAMA_API_KEY=KEY):
        client = ollama.Client(ORIGIN, transport=httpx.MockTransport(stop))
    if stream:
        next(client.chat(model, stream=True))
    else:
        client.chat(model)


@dataclass(frozen=True)
class Client:
    send: Callable[[str, bool], None]
    # What the runtime's base URL has after the origin.
    prefix: str
    models: tuple[str, ...] = ("a-model",)

    def request(self, model: str, stream: bool) -> Object:
        try:
            # The clients also read keys and addresses from the environment.
            with patch.dict(os.environ, clear=True):
                self.send(model, stream)
        except Sent as sent:
            return sent.request
        raise AssertionError("the client sent nothing")


PROFILE = "arn:aws:bedrock:us-east-1:123456789012:inference-profile/us.maker.a-model-v1:0"
CLIENTS = {
    "openai-chat": Client(chat, "/v1"),
    "openai-responses": Client(responses, "/v1"),
    "anthropic": Client(messages, "/v1"),
    "gemini": Client(gemini, "/v1", ("a-model-2.5", "models/a-model", "tunedModels/mine")),
    "gemini-interactions": Client(interactions, "/v1"),
    "bedrock": Client(bedrock, "", ("maker.a-model-v1:0", PROFILE)),
    "ollama": Client(ollama_chat, "", ("a-model:8b",)),
}
