"""Each provider's request body as its SDK types it, and where a setting belongs in it."""

from dataclasses import dataclass
from typing import Any

import anthropic.types.message_create_params as messages
import ollama
import openai.types.chat.completion_create_params as chat
import openai.types.responses.response_create_params as responses
from google.genai import interactions
from google.genai import types as genai
from ollama._types import ChatRequest
from pydantic import BaseModel

from responses import Object
from sdk_types import (
    ANY_CLASS,
    Check,
    bedrock_shape,
    gemini_content,
    interaction_step,
    ollama_message,
    pydantic_type,
)


def typed_dict(kind: Any) -> Check:
    """Pydantic takes a configuration for a union, but not for a `TypedDict` alone."""
    return pydantic_type(kind | None, ANY_CLASS)


def with_history(key: str, message: Check, rest: Check) -> Check:
    """Some SDKs rewrite a message as they read it, so those have a check of their own."""

    def check(body: Object) -> None:
        for item in body.get(key, []):
            message(item)
        rest(body | {key: []})

    return check


class GeminiRequest(BaseModel):
    """The SDK has no type for the whole. Its client is seen to send these members."""

    contents: list[genai.Content]
    systemInstruction: genai.Content | None = None
    tools: list[genai.Tool] | None = None
    toolConfig: genai.ToolConfig | None = None
    generationConfig: genai.GenerationConfig | None = None


def gemini_request() -> Check:
    return with_history("contents", gemini_content, pydantic_type(GeminiRequest))


class OllamaRequest(ChatRequest):
    """The SDK also takes any mapping for these."""

    options: ollama.Options | None = None
    messages: list[ollama.Message]


def without_call_ids(message: Object) -> Object:
    """Ollama's server has them, and its package does not."""
    rest = {key: it for key, it in message.items() if key != "tool_call_id"}
    calls = [{k: it for k, it in call.items() if k != "id"} for call in rest.get("tool_calls", [])]
    return rest | {"tool_calls": calls} if calls else rest


def ollama_request() -> Check:
    """The package drops keywords of a schema. tests/checks/providers checks those."""
    request = pydantic_type(OllamaRequest)

    def bare(tool: Object) -> Object:
        if "parameters" not in tool.get("function", {}):
            return tool
        return tool | {"function": tool["function"] | {"parameters": {"type": "object"}}}

    def check(body: Object) -> None:
        request(body | {"tools": [bare(tool) for tool in body.get("tools", [])]})

    return with_history("messages", lambda it: ollama_message(without_call_ids(it)), check)


def bedrock_request(shape: str) -> Check:
    """The model is in the path."""
    check = bedrock_shape(shape)
    return lambda body: check(body | {"modelId": "m"})


def interaction_request(kind: Any) -> Check:
    """The SDK takes any mapping as a format, and its type for text has Python's name for a schema."""
    request, text = typed_dict(kind), typed_dict(interactions.TextResponseFormatParam)
    names = {interactions.TextResponseFormat.model_fields["schema_"].alias: "schema_"}

    def check(body: Object) -> None:
        if form := body.get("response_format"):
            form = {names.get(key, key): it for key, it in form.items()}
            text(form)
            body = body | {"response_format": form}
        request(body)

    return with_history("input", interaction_step, check)


@dataclass(frozen=True)
class RequestType:
    whole: Check
    streamed: Check
    # The rest are paths, with `.` between keys.
    history: str
    system: str
    max_tokens: str
    tools: str
    choice: str | None
    answer: str

    def check(self, stream: bool) -> Check:
        return self.streamed if stream else self.whole


REQUEST_TYPES = {
    "openai-chat": RequestType(
        whole=typed_dict(chat.CompletionCreateParamsNonStreaming),
        streamed=typed_dict(chat.CompletionCreateParamsStreaming),
        history="messages",
        system="messages.0.content",
        max_tokens="max_completion_tokens",
        tools="tools",
        choice="tool_choice",
        answer="response_format.json_schema.schema",
    ),
    "openai-responses": RequestType(
        whole=typed_dict(responses.ResponseCreateParamsNonStreaming),
        streamed=typed_dict(responses.ResponseCreateParamsStreaming),
        history="input",
        system="instructions",
        max_tokens="max_output_tokens",
        tools="tools",
        choice="tool_choice",
        answer="text.format.schema",
    ),
    "anthropic": RequestType(
        whole=typed_dict(messages.MessageCreateParamsNonStreaming),
        streamed=typed_dict(messages.MessageCreateParamsStreaming),
        history="messages",
        system="system",
        max_tokens="max_tokens",
        tools="tools",
        choice="tool_choice",
        answer="output_config.format.schema",
    ),
    "gemini": RequestType(
        whole=gemini_request(),
        streamed=gemini_request(),
        history="contents",
        system="systemInstruction.parts.0.text",
        max_tokens="generationConfig.maxOutputTokens",
        tools="tools",
        choice="toolConfig.functionCallingConfig",
        answer="generationConfig.responseJsonSchema",
    ),
    "gemini-interactions": RequestType(
        whole=interaction_request(interactions.CreateModelInteractionParamsNonStreaming),
        streamed=interaction_request(interactions.CreateModelInteractionParamsStreaming),
        history="input",
        system="system_instruction",
        max_tokens="generation_config.max_output_tokens",
        tools="tools",
        choice="generation_config.tool_choice",
        answer="response_format.schema",
    ),
    "bedrock": RequestType(
        whole=bedrock_request("ConverseRequest"),
        streamed=bedrock_request("ConverseStreamRequest"),
        history="messages",
        system="system.0.text",
        max_tokens="inferenceConfig.maxTokens",
        tools="toolConfig.tools",
        choice="toolConfig.toolChoice",
        answer="outputConfig.textFormat.structure.jsonSchema.schema",
    ),
    "ollama": RequestType(
        whole=ollama_request(),
        streamed=ollama_request(),
        history="messages",
        system="messages.0.content",
        max_tokens="options.num_predict",
        tools="tools",
        choice=None,
        answer="format",
    ),
}
