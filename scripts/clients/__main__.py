"""Installs the current release of each agent, has it play a story, and checks what is read.

    python -m scripts.clients SCRATCH [AGENT...] [--no-install] [--keep]

It needs Linux with `unshare` and `ip`, git, and a Node as new as the agents ask for (22.19 in
January 2027). Aider needs Python 3.12 or older. The agents run in a network namespace that has
only loopback, each with an empty home and environment, so they reach no model and no account.
"""

import argparse
import re
import socket
import subprocess
import sys
import threading
from pathlib import Path

from scripts.clients.check import differences
from scripts.clients.clients import CLIENTS, Client
from scripts.clients.fixtures import keep
from scripts.clients.play import Play, PlayError
from scripts.clients.server import ModelServer


def main() -> int:
    parser = argparse.ArgumentParser(
        "python -m scripts.clients",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("scratch", type=Path, help="a folder for the agents and their homes")
    parser.add_argument("agents", nargs="*", help=f"any of {', '.join(CLIENTS)}; by default all")
    parser.add_argument("--no-install", action="store_true", help="use what is installed there")
    parser.add_argument("--keep", action="store_true", help="keep the logs as the test fixtures")
    parser.add_argument("--isolated", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if unknown := set(options.agents) - CLIENTS.keys():
        parser.error(f"no such agent: {', '.join(sorted(unknown))}")
    clients = [CLIENTS[name] for name in options.agents or CLIENTS]
    scratch = options.scratch.resolve()
    if not options.isolated:
        installed = [options.no_install or _install(client, scratch) for client in clients]
        inside = [sys.executable, "-m", "scripts.clients", *sys.argv[1:], "--isolated"]
        played = subprocess.run(["unshare", "--map-root-user", "--net", *inside])
        return played.returncode or not all(installed)
    # A new namespace may have tunnel devices, but no Ethernet or wireless one.
    if [name for _, name in socket.if_nameindex() if name.startswith(("e", "w"))]:
        parser.error("this is not a network namespace of its own")
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    passed = [_try(client, scratch, options.keep) for client in clients]
    return not all(passed)


def _install(client: Client, scratch: Path) -> bool:
    """No install script is run, as that would be with the network and the maintainer's home."""
    folder = scratch / "clients" / client.agent
    npm = ["npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"]
    commands = [[*npm, "--prefix", str(folder), f"{client.package}@latest"]]
    if client.registry == "pypi":
        pip = [str(folder / "bin" / "python"), "-m", "pip", "install", "--only-binary=:all:"]
        commands = [[sys.executable, "-m", "venv", str(folder)], [*pip, "-qU", client.package]]
    return all(subprocess.run(command).returncode == 0 for command in commands)


def _try(client: Client, scratch: Path, keep_logs: bool) -> bool:
    with ModelServer() as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        play = Play(client, scratch, server)
        try:
            version = re.findall(r"\d+\.\d[\w.-]*", play.prepare())[0]
            play.run()
            faults = differences(client, play.sessions())
            print(f"{client.agent} {version}: {'differs' if faults else 'read as it happened'}")
            if keep_logs:
                keep(play)
        except PlayError as error:
            faults = [str(error)]
            print(f"{client.agent}: could not be run")
        server.shutdown()
    for line in [*faults, *(f"refused: {request}" for request in sorted(server.refused))]:
        print(f"  {line}", flush=True)
    return not faults


sys.exit(main())
