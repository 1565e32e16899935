"""One response for each provider, whole and streamed, that makes the same calls."""

import json
from dataclasses import dataclass
from typing import Any

Object = dict[str, Any]
# Each is an id, a tool's name and arguments.
Calls = list[tuple[str, str, Object]]

# They give JSON, an image, plain text, a refusal and an unknown tool.
CALLS: Calls = [
    ("c0", "convert_length", {"value": 2, "from": "kilometre", "to": "metre"}),
    ("c1", "colour_swatch", {"colour": "#ff8800"}),
    ("c2", "wait", {"tenths": 1}),
    ("c3", "convert_length", {"value": -1, "from": "mile", "to": "foot"}),
    ("c4", "convert_weight", {}),
]
SIGNATURE = "c2lnbmF0dXJl"


@dataclass(frozen=True)
class Sample:
    response: Object
    events: list[Object]
    # The assistant's messages, as they must go back.
    own: list[Object]


def pieces(text: str) -> list[str]:
    return [text[start : start + 7] for start in range(0, len(text), 7)]


def chat(made: Calls = CALLS) -> Sample:
    calls: list[Object] = []
    deltas: list[Object] = [{"role": "assistant", "content": "On "}, {"content": "it."}]
    for index, (id_, name, arguments) in enumerate(made):
        text = json.dumps(arguments)
        call = {"id": id_, "type": "function"}
        calls.append({**call, "function": {"name": name, "arguments": text}})
        deltas.append({"tool_calls": [{**call, "index": index, "function": {"name": name}}]})
        deltas += [
            {"tool_calls": [{"index": index, "function": {"arguments": piece}}]}
            for piece in pieces(text)
        ]
    message = {"role": "assistant", "content": "On it.", "tool_calls": calls}
    head = {"id": "r", "created": 1, "model": "m"}
    end = {"index": 0, "finish_reason": "tool_calls"}
    choices: list[Object] = [{"index": 0, "delta": delta} for delta in deltas]
    return Sample(
        {**head, "object": "chat.completion", "choices": [{**end, "message": message}]},
        [
            {**head, "object": "chat.completion.chunk", "choices": [choice]}
            for choice in [*choices, {**end, "delta": {}}]
        ],
        [message],
    )


def responses(made: Calls = CALLS) -> Sample:
    output: list[Object] = [
        {"type": "reasoning", "id": "rs", "summary": [], "encrypted_content": SIGNATURE}
    ]
    events: list[Object] = []
    for index, (id_, name, arguments) in enumerate(made, start=1):
        text = json.dumps(arguments)
        item = {"type": "function_call", "id": f"fc{index}", "call_id": id_, "name": name}
        output.append({**item, "arguments": text, "status": "completed"})
        at = {"output_index": index}
        added = {**item, "arguments": "", "status": "in_progress"}
        events.append({**at, "type": "response.output_item.added", "item": added})
        delta = {**at, "type": "response.function_call_arguments.delta", "item_id": item["id"]}
        events += [{**delta, "delta": piece} for piece in pieces(text)]
        events.append({**at, "type": "response.output_item.done", "item": output[-1]})
    response = {
        "id": "r",
        "object": "response",
        "created_at": 1,
        "model": "m",
        "status": "completed",
        "output": output,
        "parallel_tool_calls": True,
        "tool_choice": "auto",
        "tools": [],
    }
    events.append({"type": "response.completed", "response": response})
    numbered = [{**event, "sequence_number": number} for number, event in enumerate(events)]
    return Sample(response, numbered, output)


def anthropic(made: Calls = CALLS) -> Sample:
    content: list[Object] = []
    events: list[Object] = []

    def add(block: Object, empty: Object, deltas: list[Object]) -> None:
        at = {"index": len(content)}
        content.append(block)
        events.append({**at, "type": "content_block_start", "content_block": {**block, **empty}})
        events.extend({**at, "type": "content_block_delta", "delta": delta} for delta in deltas)
        events.append({**at, "type": "content_block_stop"})

    add(
        {"type": "thinking", "thinking": "Hm.", "signature": SIGNATURE},
        {"thinking": "", "signature": ""},
        [
            {"type": "thinking_delta", "thinking": "Hm."},
            {"type": "signature_delta", "signature": SIGNATURE},
        ],
    )
    for id_, name, arguments in made:
        add(
            {"type": "tool_use", "id": id_, "name": name, "input": arguments},
            {"input": {}},
            [
                {"type": "input_json_delta", "partial_json": piece}
                for piece in pieces(json.dumps(arguments))
            ],
        )
    usage = {"input_tokens": 1, "output_tokens": 1}
    head = {"id": "r", "type": "message", "role": "assistant", "model": "m", "usage": usage}
    return Sample(
        {**head, "content": content, "stop_reason": "tool_use"},
        [
            {"type": "message_start", "message": {**head, "content": []}},
            *events,
            {"type": "message_delta", "delta": {"stop_reason": "tool_use"}, "usage": usage},
            {"type": "message_stop"},
        ],
        [{"role": "assistant", "content": content}],
    )


def gemini(made: Calls = CALLS) -> Sample:
    parts: list[Object] = [
        {"functionCall": {"id": id_, "name": name, "args": arguments}}
        for id_, name, arguments in made
    ]
    parts[0]["thoughtSignature"] = SIGNATURE
    content = {"role": "model", "parts": parts}
    chunks: list[Object] = [{"content": {"role": "model", "parts": [part]}} for part in parts]
    return Sample(
        {"candidates": [{"content": content, "finishReason": "STOP"}]},
        [{"candidates": [chunk]} for chunk in [*chunks, {"finishReason": "STOP"}]],
        [content],
    )


def interactions(made: Calls = CALLS) -> Sample:
    steps: list[Object] = []
    events: list[Object] = []

    def add(step: Object, start: Object, deltas: list[Object]) -> None:
        at = {"index": len(steps)}
        steps.append(step)
        events.append({**at, "event_type": "step.start", "step": start})
        events.extend({**at, "event_type": "step.delta", "delta": delta} for delta in deltas)
        events.append({**at, "event_type": "step.stop"})

    add(
        {"type": "thought", "signature": SIGNATURE},
        {"type": "thought"},
        [{"type": "thought_signature", "signature": SIGNATURE}],
    )
    add(
        {"type": "model_output", "content": [{"type": "text", "text": "On it."}]},
        {"type": "model_output"},
        [{"type": "text", "text": text} for text in ("On ", "it.")],
    )
    for id_, name, arguments in made:
        call = {"type": "function_call", "id": id_, "name": name}
        add(
            {**call, "arguments": arguments},
            {**call, "arguments": {}},
            [{"type": "arguments_delta", "arguments": it} for it in pieces(json.dumps(arguments))],
        )
    head = {"id": "r", "status": "requires_action"}
    return Sample(
        {**head, "steps": steps},
        [
            {"event_type": "interaction.created", "interaction": {**head, "status": "in_progress"}},
            *events,
            {"event_type": "interaction.completed", "interaction": head},
        ],
        steps,
    )


def ollama(made: Calls = CALLS) -> Sample:
    """The package's calls have no ids."""
    calls = [{"function": {"name": name, "arguments": arguments}} for _, name, arguments in made]
    role = {"role": "assistant"}
    message = {**role, "thinking": "Hm.", "content": "On it.", "tool_calls": calls}
    deltas: list[Object] = [{"thinking": "Hm."}, {"content": "On "}, {"content": "it."}]
    deltas += [{"tool_calls": [call]} for call in calls]
    end = {"model": "m", "done": True, "done_reason": "stop"}
    lines = [{"model": "m", "done": False, "message": {**role, **delta}} for delta in deltas]
    return Sample(
        {**end, "message": message},
        [*lines, {**end, "message": {**role, "content": ""}}],
        [message],
    )


def bedrock(made: Calls = CALLS) -> Sample:
    reasoning = {"text": "Hm.", "signature": SIGNATURE}
    content: list[Object] = [{"reasoningContent": {"reasoningText": reasoning}}]
    events: list[Object] = [{"messageStart": {"role": "assistant"}}]
    for key, value in reasoning.items():
        delta = {"reasoningContent": {key: value}}
        events.append({"contentBlockDelta": {"contentBlockIndex": 0, "delta": delta}})
    for index, (id_, name, arguments) in enumerate(made, start=1):
        call, at = {"toolUseId": id_, "name": name}, {"contentBlockIndex": index}
        content.append({"toolUse": {**call, "input": arguments}})
        events.append({"contentBlockStart": {**at, "start": {"toolUse": call}}})
        events += [
            {"contentBlockDelta": {**at, "delta": {"toolUse": {"input": piece}}}}
            for piece in pieces(json.dumps(arguments))
        ]
        events.append({"contentBlockStop": at})
    message = {"role": "assistant", "content": content}
    response = {
        "output": {"message": message},
        "stopReason": "tool_use",
        "usage": {"inputTokens": 1, "outputTokens": 1, "totalTokens": 2},
        "metrics": {"latencyMs": 1},
    }
    return Sample(response, [*events, {"messageStop": {"stopReason": "tool_use"}}], [message])
