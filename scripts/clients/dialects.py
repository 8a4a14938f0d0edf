"""An answer in each model API's words: as a list of streamed events, and as one document."""

import json
from typing import Any

from scripts.clients.story import Answer

Json = dict[str, Any]


def chat_completion(answer: Answer, model: str, stream: bool) -> list[Json]:
    message: Json = {"role": "assistant", "content": answer.text}
    if answer.thought:
        message["reasoning_content"] = answer.thought
    if answer.call:
        function = {"name": answer.call[0], "arguments": json.dumps(answer.call[1])}
        call = {"index": 0, "id": f"call_{answer.number}", "type": "function"}
        message["tool_calls"] = [call | {"function": function}]
    usage = {
        "prompt_tokens": answer.prompt,
        "completion_tokens": answer.output,
        "total_tokens": answer.prompt + answer.output,
        "prompt_tokens_details": {"cached_tokens": answer.cached},
        "completion_tokens_details": {"reasoning_tokens": answer.reasoning},
    }
    head = {"id": f"chatcmpl-{answer.number}", "created": 1, "model": model}
    end = {"index": 0, "finish_reason": "tool_calls" if answer.call else "stop"}
    if not stream:
        choices = [end | {"message": message}]
        return [head | {"object": "chat.completion", "choices": choices, "usage": usage}]
    head["object"] = "chat.completion.chunk"
    return [
        head | {"choices": [{"index": 0, "delta": message}]},
        head | {"choices": [end | {"delta": {}}], "usage": usage},
    ]


def response(answer: Answer, model: str, stream: bool) -> list[Json]:
    items: list[Json] = []
    if answer.thought:
        summary = [{"type": "summary_text", "text": answer.thought}]
        items.append({"type": "reasoning", "id": f"rs_{answer.number}", "summary": summary})
    if answer.text:
        content = [{"type": "output_text", "text": answer.text}]
        message = {"type": "message", "id": f"msg_{answer.number}", "role": "assistant"}
        items.append(message | {"content": content})
    if answer.call:
        name, given = answer.call
        call = {"name": name, "call_id": f"call_{answer.number}"}
        if isinstance(given, str):
            items.append(call | {"type": "custom_tool_call", "input": given})
        else:
            items.append(call | {"type": "function_call", "arguments": json.dumps(given)})
    usage = {
        "input_tokens": answer.prompt,
        "input_tokens_details": {"cached_tokens": answer.cached},
        "output_tokens": answer.output,
        "output_tokens_details": {"reasoning_tokens": answer.reasoning},
        "total_tokens": answer.prompt + answer.output,
    }
    head = {"id": f"resp_{answer.number}", "model": model}
    return [
        {"type": "response.created", "response": head},
        *({"type": "response.output_item.done", "item": item} for item in items),
        {"type": "response.completed", "response": head | {"usage": usage}},
    ]


def generated_content(answer: Answer, model: str, stream: bool) -> list[Json]:
    parts: list[Json] = [{"text": answer.text}] if answer.text else []
    if answer.call:
        parts.append({"functionCall": {"name": answer.call[0], "args": answer.call[1]}})
    usage = {
        "promptTokenCount": answer.prompt,
        "cachedContentTokenCount": answer.cached,
        "candidatesTokenCount": answer.output - answer.reasoning,
        "thoughtsTokenCount": answer.reasoning,
        "totalTokenCount": answer.prompt + answer.output,
    }
    thought = {"role": "model", "parts": [{"text": answer.thought, "thought": True}]}
    last = {"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}
    events: list[Json] = [{"candidates": [{"content": thought}]}] if answer.thought else []
    return [*events, {"candidates": [last], "usageMetadata": usage}]


# By how the request's path ends.
DIALECTS = {
    "/chat/completions": chat_completion,
    "/responses": response,
    "enerateContent": generated_content,
}
