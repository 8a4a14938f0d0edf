"""For tests of `publish` and `init`: the command in this process, git, and stand-in services."""

import contextlib
import http.server
import os
import subprocess
import sys
import threading

import pytest
from click.testing import CliRunner

from agentsite.cli import main
from tests.support.logs import ClaudeLog

PASSWORD = "lantern otter velvet quarry"
# In pieces, so that no scanner takes this file for a leak.
TOKEN = "ghp" + "_" + "Zq8vK3mXw1Lr7Tb5Yc2Hn9Fd4Gs6Jp0AeUiO"

posix_only = pytest.mark.skipif(os.name != "posix", reason="runs shell scripts")


def run(home, *arguments, fails=False, input=None, env=None, cwd=None):
    """Like `Home.run`, without the cost of a new process. Returns all that was printed."""
    with contextlib.chdir(cwd or home.work):
        result = CliRunner().invoke(
            main,
            list(map(str, arguments)),
            input=input,
            env=home.environment() | (env or {}),
            catch_exceptions=False,
        )
    assert (result.exit_code != 0) == fails, result.output
    return result.output


def write_two_projects(home):
    """Returns the keys of a session about zeppelins in `shop`, and one about quokkas in `vault`."""
    shop = ClaudeLog("shop").turn("Fix the zeppelin checkout").shell("make", "built the zeppelin")
    vault = ClaudeLog("vault", cwd="/work/vault").turn("Count the quokkas")
    shop.write(home)
    vault.write(home)
    return f"claude-{shop.id}", f"claude-{vault.id}"


def git(folder, *arguments):
    identity = ["-c", "user.name=Tester", "-c", "user.email=tester@example.com"]
    command = ["git", *identity, "-c", "init.defaultBranch=main", *map(str, arguments)]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def bare_repository(path):
    git(path.parent, "init", "--bare", path)
    git(path, "config", "uploadpack.allowFilter", "true")
    return path


def clone(remote, path, branch=None):
    git(path.parent, "clone", *["--branch", branch] * bool(branch), remote, path)
    return path


def stand_in_program(folder, name, source):
    """Puts a Python script on PATH under that name, and returns the variables that do it."""
    folder.mkdir(exist_ok=True)
    (folder / name).write_text(f"#!{sys.executable}\n{source}")
    (folder / name).chmod(0o755)
    return {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}


@contextlib.contextmanager
def stand_in_server(answer):
    """`answer(request, body)` gives a status, headers and bytes. Yields the server's address."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def respond(self):
            body = self.rfile.read(int(self.headers.get("Content-Length") or 0))
            status, headers, data = answer(self, body)
            self.send_response(status)
            for name, value in (headers | {"Content-Length": len(data)}).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(data)

        do_GET = do_POST = respond  # noqa: N815

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def git_host(root, authorization):
    """An `answer` that serves the repositories in `root`, to those who send that header."""

    def answer(request, body):
        if authorization and request.headers.get("Authorization") != authorization:
            return 401, {"WWW-Authenticate": 'Basic realm="git"'}, b""
        path, _, query = request.path.partition("?")
        variables = {
            "GIT_PROJECT_ROOT": str(root),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": request.headers.get("Git-Protocol", ""),
            "REMOTE_USER": "tester",
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "REQUEST_METHOD": request.command,
            "CONTENT_TYPE": request.headers.get("Content-Type", ""),
            "CONTENT_LENGTH": str(len(body)),
            "HTTP_CONTENT_ENCODING": request.headers.get("Content-Encoding", ""),
        }
        served = subprocess.run(
            ["git", "http-backend"], input=body, env=os.environ | variables, capture_output=True
        )
        head, _, data = served.stdout.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().split("\r\n"))
        return int(headers.pop("Status", "200")[:3]), headers, data

    return answer
