"""A model server on loopback that gives the answers queued for it, in order."""

import json
from collections import deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from scripts.clients.dialects import DIALECTS
from scripts.clients.story import Answer


class ModelServer(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.queue: deque[Answer] = deque()
        # It is also the clients' proxy, so whatever they try to fetch ends here.
        self.refused: set[str] = set()


class _Handler(BaseHTTPRequestHandler):
    server: ModelServer

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path = self.path.partition("?")[0]
        dialect = next((each for end, each in DIALECTS.items() if path.endswith(end)), None)
        if not dialect or not self.server.queue:
            self._refuse()
            return
        request = json.loads(body)
        answer = self.server.queue.popleft()
        stream = bool(request.get("stream")) or "alt=sse" in self.path
        events = [json.dumps(each) for each in dialect(answer, request.get("model", ""), stream)]
        events += ["[DONE]"] if stream and path.endswith("/completions") else []
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if stream else "application/json")
        self.end_headers()
        text = "".join(f"data: {event}\n\n" for event in events) if stream else events[-1]
        self.wfile.write(text.encode())

    def _refuse(self) -> None:
        self.server.refused.add(f"{self.command} {self.path}")
        self.send_error(403)

    do_GET = do_CONNECT = _refuse  # noqa: N815

    def log_message(self, format: str, *args: Any) -> None:
        pass
