"""The HTTP server. It gives the site's own files to this machine's own pages, and nothing else."""

import mimetypes
import sys
import threading
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from agentsite.curation import SIZE_LIMIT, Curation, parse_curation
from agentsite.errors import AgentsiteError
from agentsite.serve.peers import is_other_user

DEFAULT_PORT = 8470
_PORTS_TRIED = 20
_OWN = "_agentsite"
# Python's own table, as the one in Windows' registry may call a script plain text.
_TYPES = mimetypes.MimeTypes()
_TYPES.add_type("image/webp", ".webp")
_HEADERS = {
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    # Chunks are scripts, which any web page could otherwise load, and so read the transcripts.
    "Cross-Origin-Resource-Policy": "same-origin",
}


@dataclass
class LiveSite:
    folder: Path
    files: Container[str] = ()
    # Changes whenever the files do.
    revision: str = ""
    live_script: bytes = b""
    # None when the site is not the archive's, so there is nowhere to keep curation.
    save_curation: Callable[[Curation], None] | None = None


class _Server(ThreadingHTTPServer):
    site: LiveSite
    # On Windows this option would let two servers share a port.
    allow_reuse_address = sys.platform != "win32"
    request_queue_size = 64

    def verify_request(self, request: Any, client_address: Any) -> bool:
        return not is_other_user(client_address[1], self.server_port)

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, format: str, *arguments: Any) -> None:
        pass

    def do_GET(self) -> None:
        site = self.server.site
        path = unquote(self.path.partition("?")[0]).removeprefix("/") or "index.html"
        is_visit = self.headers.get("Sec-Fetch-Mode") == "navigate"
        is_foreign = self.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
        if not self._is_for_us() or (is_foreign and not is_visit):
            self._refuse(HTTPStatus.FORBIDDEN, "Open this site at the address that agentsite gave.")
        elif path == f"{_OWN}/revision":
            self._send(HTTPStatus.OK, "text/plain", site.revision.encode())
        elif path == f"{_OWN}/live.js":
            self._send(HTTPStatus.OK, "text/javascript", site.live_script)
        else:
            self._send_file(site, path)

    def do_HEAD(self) -> None:
        self.do_GET()

    def do_POST(self) -> None:
        save = self.server.site.save_curation
        length = self.headers.get("Content-Length", "")
        if not self._is_for_us() or self.headers.get("Origin") != f"http://{self.headers['Host']}":
            self._refuse(HTTPStatus.FORBIDDEN, "Only this site's own pages may save.")
        elif self.path != f"/{_OWN}/curation" or not save:
            self._refuse(HTTPStatus.NOT_FOUND, "There is nothing to save to here.")
        elif not (length.isdecimal() and len(length) < 12 and int(length) <= SIZE_LIMIT):
            self._refuse(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "The length is missing or too large.")
        else:
            try:
                save(parse_curation(self.rfile.read(int(length)), "The request"))
            except (AgentsiteError, OSError) as error:
                self._refuse(HTTPStatus.BAD_REQUEST, str(error))
            else:
                self._send(HTTPStatus.OK, "text/plain", b"Saved.")

    def _is_for_us(self) -> bool:
        """Another name that resolves to this machine would let its owner's pages read the site."""
        name = self.headers.get("Host", "").lower().partition(":")[0]
        return name in ("127.0.0.1", "localhost")

    def _send_file(self, site: LiveSite, path: str) -> None:
        # The revision is taken first, so that a rebuild during the read is not missed.
        revision = site.revision
        try:
            if path not in site.files:
                raise FileNotFoundError
            data = (site.folder / path).read_bytes()
        except OSError:
            self._refuse(HTTPStatus.NOT_FOUND, "There is no such page in this site.")
            return
        if path.endswith(".html"):
            saves = " data-saves" if site.save_curation else ""
            script = f'<script defer src="/{_OWN}/live.js"></script></head>'
            data = data.replace(b"<html", f'<html data-live="{revision}"{saves}'.encode(), 1)
            data = data.replace(b"</head>", script.encode(), 1)
        self._send(HTTPStatus.OK, _TYPES.guess_type(path)[0] or "application/octet-stream", data)

    def _refuse(self, status: HTTPStatus, reason: str) -> None:
        self.close_connection = True  # a body may be unread
        self._send(status, "text/plain", reason.encode())

    def _send(self, status: HTTPStatus, media_type: str, data: bytes) -> None:
        self.send_response(status)
        charset = "; charset=utf-8" if media_type.startswith("text/") else ""
        sized = {"Content-Type": media_type + charset, "Content-Length": str(len(data))}
        for name, value in (_HEADERS | sized).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(data)


@contextmanager
def serving(site: LiveSite, port: int | None) -> Iterator[str]:
    """Gives the site's address. With no port named, the first free one of a few is taken."""
    ports = range(DEFAULT_PORT, DEFAULT_PORT + _PORTS_TRIED) if port is None else [port]
    for candidate in ports:
        try:
            server = _Server(("127.0.0.1", candidate), _Handler)
            break
        except OSError as error:
            if candidate == ports[-1]:
                message = f"Cannot listen on port {candidate}: {error.strerror}. Try --port."
                raise AgentsiteError(message) from None
    server.site = site
    threading.Thread(target=server.serve_forever, args=(0.1,), daemon=True).start()
    with server:
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
