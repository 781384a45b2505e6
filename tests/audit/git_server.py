"""`git http-backend` on loopback, serving the repositories in one folder."""

import base64
import subprocess
import threading
from contextlib import contextmanager, suppress
from gzip import decompress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if server.stalled:
            server.asked.set()
            server.closing.wait()
        elif (
            server.login
            and self.headers["Authorization"] != f"Basic {base64.b64encode(server.login).decode()}"
        ):
            self.reply(401, [("WWW-Authenticate", 'Basic realm="git"')], b"")
        else:
            self.run_git(decompress(body) if self.headers["Content-Encoding"] == "gzip" else body)

    do_POST = do_GET

    def run_git(self, body):
        path, _, query = self.path.partition("?")
        env = {
            **self.server.env,
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "REQUEST_METHOD": self.command,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
        }
        git = ["git", "-c", f"uploadpack.allowFilter={self.server.filters}", "http-backend"]
        head, _, content = subprocess.run(git, env=env, input=body, capture_output=True).stdout.partition(
            b"\r\n\r\n"
        )
        headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
        self.reply(int(headers.pop("Status", "200")[:3]), headers.items(), content)

    def reply(self, status, headers, content):
        self.server.sent += len(content)
        self.send_response(status)
        for header in [*headers, ("Content-Length", len(content))]:
            self.send_header(*header)
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write(content)

    def log_message(self, *args):
        pass


@contextmanager
def serving(box):
    """Serves the sandbox's root, so the project is at `{server.url}/project`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.env = {**box.env, "GIT_PROJECT_ROOT": str(box.root), "GIT_HTTP_EXPORT_ALL": "1"}
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.filters, server.login, server.stalled, server.sent = True, None, False, 0
        server.asked, server.closing = threading.Event(), threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
