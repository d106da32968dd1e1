"""A model on loopback: it speaks the hosts' four protocols, plays a script and records requests."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple, Optional

# It also has to pass for the summary that a host asks for when it compacts.
DONE = "<summary><state_snapshot>All is done.</state_snapshot></summary>"


class Step(NamedTuple):
    """One reply: a call of `tool`, or plain text if there is none."""

    tool: Optional[str] = None
    arguments: Optional[dict] = None
    namespace: Optional[str] = None
    input_tokens: int = 10
    text: str = DONE


def chat(step, call_id):
    call = {
        "index": 0,
        "id": call_id,
        "type": "function",
        "function": {"name": step.tool, "arguments": json.dumps(step.arguments)},
    }
    delta = {
        "role": "assistant",
        **({"tool_calls": [call]} if step.tool else {"content": step.text}),
    }
    usage = {
        "prompt_tokens": step.input_tokens,
        "completion_tokens": 1,
        "total_tokens": step.input_tokens + 1,
    }
    chunk = {"id": call_id, "object": "chat.completion.chunk", "created": 1, "model": "mock"}
    yield chunk | {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]}
    yield chunk | {
        "choices": [
            {"index": 0, "delta": {}, "finish_reason": "tool_calls" if step.tool else "stop"}
        ],
        "usage": usage,
    }
    yield "[DONE]"


def messages(step, call_id):
    usage = {"input_tokens": step.input_tokens, "output_tokens": 1}
    block = (
        {"type": "tool_use", "id": call_id, "name": step.tool, "input": {}}
        if step.tool
        else {"type": "text", "text": ""}
    )
    delta = (
        {"type": "input_json_delta", "partial_json": json.dumps(step.arguments)}
        if step.tool
        else {"type": "text_delta", "text": step.text}
    )
    yield {
        "type": "message_start",
        "message": {
            "id": "m" + call_id,
            "type": "message",
            "role": "assistant",
            "model": "mock",
            "content": [],
            "usage": usage,
        },
    }
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {
        "type": "message_delta",
        "delta": {"stop_reason": "tool_use" if step.tool else "end_turn"},
        "usage": usage,
    }
    yield {"type": "message_stop"}


def responses(step, call_id):
    item = {
        "type": "message",
        "role": "assistant",
        "id": call_id,
        "content": [{"type": "output_text", "text": step.text}],
    }
    if step.tool:
        item = {
            "type": "function_call",
            "call_id": call_id,
            "name": step.tool,
            "arguments": json.dumps(step.arguments),
            "namespace": step.namespace,
        }
    usage = {
        "input_tokens": step.input_tokens,
        "output_tokens": 1,
        "total_tokens": step.input_tokens + 1,
    }
    yield {"type": "response.created", "response": {"id": call_id}}
    yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": {"id": call_id, "usage": usage}}


def gemini(step, _):
    part = (
        {"functionCall": {"name": step.tool, "args": step.arguments}}
        if step.tool
        else {"text": step.text}
    )
    usage = {
        "promptTokenCount": step.input_tokens,
        "candidatesTokenCount": 1,
        "totalTokenCount": step.input_tokens + 1,
    }
    yield {
        "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
        "usageMetadata": usage,
    }


PROTOCOLS = {
    "/chat/completions": chat,
    "/v1/messages?": messages,
    "/v1/responses": responses,
    ":streamGenerateContent": gemini,
}


class MockModel(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.script = []
        self.input_tokens = 10
        self.requests = []
        self.text = DONE  # of every reply that calls no tool, and has none in the script
        threading.Thread(target=self.serve_forever, daemon=True).start()


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        protocol = next(
            (protocol for path, protocol in PROTOCOLS.items() if path in self.path), None
        )
        if not protocol:
            return self.send_error(404)
        request = json.loads(body)
        self.server.requests.append(request)
        step = self.server.script.pop(0) if self.server.script and request.get("tools") else Step()
        if request.get("tools"):
            self.server.input_tokens = step.input_tokens
        else:  # Qwen takes a summary only if writing it read as much as the conversation held
            step = Step(input_tokens=self.server.input_tokens)
        if step.text == DONE:
            step = step._replace(text=self.server.text)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in protocol(step, f"call_{len(self.server.requests)}"):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(
                f"{name}data: {event if isinstance(event, str) else json.dumps(event)}\n\n".encode()
            )
        return None
