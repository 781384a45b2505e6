import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.firing.settings import PROJECT, USER, fired, on, specific

ANSWERS = {
    "/deny": (200, json.dumps(specific(permissionDecision="deny"))),
    "/text": (200, "hello"),
    "/refused": (403, json.dumps(specific(permissionDecision="deny"))),
    "/moved": (302, ""),
}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.append(
            (self.headers, json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        )
        time.sleep(self.path == "/slow")
        status, body = ANSWERS.get(self.path, (200, ""))
        self.send_response(status)
        self.send_header("Location", "/deny")
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def outcome(box, url, settings=None, **fields):
    box.write({USER: {**on("PreToolUse", {"type": "http", "url": url, **fields}), **(settings or {})}})
    return fired(box).runs[0].outcome


@pytest.mark.parametrize(
    ("path", "decision", "failure"),
    [
        ("/empty", "none", ""),
        ("/deny", "deny", ""),
        ("/text", "none", "its response is not a JSON object"),
        ("/refused", "none", "the server answered 403"),
        ("/moved", "none", "the server answered 302"),
    ],
)
def test_answers(box, server, path, decision, failure):
    found = outcome(box, server.url + path)
    assert (found.decision, found.failure) == (decision, failure)
    assert outcome(box, server.url + path, onFailure="block").decision == ("deny" if failure else decision)


def test_a_slow_server_is_cut_off(box, server):
    assert outcome(box, server.url + "/slow", timeout=0.1).failure == "it was cut off after 0.1 s"


def test_headers_get_only_the_allowed_variables(box, server):
    box.env |= {"A": "a\r\n", "B": "b", "C": "c"}
    settings = {"httpHookAllowedEnvVars": ["A", "C"]}
    outcome(box, server.url, settings, headers={"X-Test": "${A}-$B-$C"}, allowedEnvVars=["A", "B"])
    headers, body = server.requests[-1]
    assert (headers["X-Test"], headers["Content-Type"], body["tool_name"]) == (
        "a--",
        "application/json",
        "Bash",
    )


@pytest.mark.parametrize(
    ("pattern", "allowed"),
    [
        *(
            (pattern, True)
            for pattern in ("*", "{url}", "{url}/ho*", "http://*/hook", "http://127.0.0.1:*/hook")
        ),
        *((pattern, False) for pattern in ("{url}/other", "{url}/HOOK", "*/hook", "http://127.0.0.1/hook")),
    ],
)
def test_the_list_of_allowed_urls(box, server, pattern, allowed):
    before = len(server.requests)
    found = outcome(box, server.url + "/hook", {"allowedHttpHookUrls": [pattern.format(url=server.url)]})
    assert found.failure == ("" if allowed else "its URL is not in allowedHttpHookUrls")
    assert len(server.requests) - before == allowed


def test_a_project_can_widen_the_list(box, server):
    box.write({PROJECT: {"allowedHttpHookUrls": [server.url + "/deny"]}})
    assert outcome(box, server.url + "/deny", {"allowedHttpHookUrls": []}).decision == "deny"
