"""A local Messages API that plays scripts, so that Claude Code needs no account or network.

A script is a list of steps: {"name", "input"} calls a tool, {"text"} replies, and {"status"} fails.
Any step may carry a "delay" in seconds. A prompt that holds `[script:NAME]` starts that script.
"""

import json
import re
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

PORT = 8765  # Each run has a loopback interface of its own.
URL = f"http://127.0.0.1:{PORT}"


def serve(scripts, log):
    """Answer in the background, recording under `log` what was asked."""
    server = _Server(("127.0.0.1", PORT), _Handler)
    server.scripts, server.log = scripts, log
    threading.Thread(target=server.serve_forever, daemon=True).start()


def blocks_of(message):
    content = message.get("content") or []
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def text_of(message):
    return "\n".join(block["text"] for block in blocks_of(message) if block.get("type") == "text")


class _Server(ThreadingHTTPServer):
    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        url = urlsplit(self.path)
        if url.path.startswith("/hook/"):
            self._answer_hook(url, body)
        elif url.path == "/v1/messages":
            self._answer_messages(body)
        else:
            self._send(404, "{}")

    def log_message(self, *_):
        pass

    def _answer_hook(self, url, body):
        query = dict(parse_qsl(url.query))
        marker = url.path.removeprefix("/hook/")
        (self.server.log / "fired" / f"{time.time_ns()}-0-{marker}").write_bytes(body)
        self._send(int(query.get("status", 200)), query.get("body", ""))

    def _answer_messages(self, body):
        (self.server.log / "requests" / f"{time.time_ns()}.json").write_bytes(body)
        request = json.loads(body)
        call_id, step = _next_step(request, self.server.scripts)
        time.sleep(step.get("delay", 0))
        if "status" in step:
            error = {"type": "invalid_request_error", "message": "scripted failure"}
            self._send(step["status"], json.dumps({"type": "error", "error": error}))
        elif request.get("stream"):
            self._send(200, _as_stream(_message(request, call_id, step)), "text/event-stream")
        else:
            self._send(200, json.dumps(_message(request, call_id, step)))

    def _send(self, status, text, kind="application/json"):
        body = text.encode()
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


def _next_step(request, scripts):
    if not request.get("tools"):  # Titles, prompt hooks and other side requests.
        return "", (scripts.get("side") or [{"text": '{"ok": true}'}])[0]
    if any(tool["name"] == "StructuredOutput" for tool in request["tools"]):  # Agent hooks.
        return "toolu_verdict", {"name": "StructuredOutput", "input": {"ok": True}}
    name, position = "", 0
    for message in request["messages"]:
        if message["role"] == "assistant":
            position += 1
        elif tags := re.findall(r"\[script:([\w-]+)\]", text_of(message)):
            name, position = tags[-1], 0
    steps = scripts.get(name, [])
    return f"toolu_{name}_{position}", steps[position] if position < len(steps) else {"text": "done"}


def _message(request, call_id, step):
    if "name" in step:
        block = {"type": "tool_use", "id": call_id, "name": step["name"], "input": step["input"]}
    else:
        block = {"type": "text", "text": step["text"]}
    return {
        "id": f"msg_{time.time_ns()}",
        "type": "message",
        "role": "assistant",
        "model": request["model"],
        "content": [block],
        "stop_reason": "tool_use" if "name" in step else "end_turn",
        "usage": {"input_tokens": 10, "output_tokens": 10},
    }


def _as_stream(message):
    [block] = message["content"]
    if block["type"] == "tool_use":
        empty = {**block, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
    else:
        empty, delta = {**block, "text": ""}, {"type": "text_delta", "text": block["text"]}
    events = [
        {"type": "message_start", "message": {**message, "content": [], "stop_reason": None}},
        {"type": "content_block_start", "index": 0, "content_block": empty},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {
            "type": "message_delta",
            "delta": {"stop_reason": message["stop_reason"]},
            "usage": message["usage"],
        },
        {"type": "message_stop"},
    ]
    return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
