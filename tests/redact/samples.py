"""Secrets are assembled at run time, so that nothing committed looks like a live key."""

import base64
import random
import string
from pathlib import Path

from agentsite.config import RedactSettings
from agentsite.model import Session, Spool, session_key
from agentsite.redact import Redactor

ALNUM = string.ascii_letters + string.digits
HEX = "0123456789abcdef"
UPPER = string.ascii_uppercase + string.digits


def noise(length, seed=0, alphabet=ALNUM):
    return "".join(random.Random(f"{seed} {length}").choices(alphabet, k=length))


def key_lines(seed=0, size=610):
    body = base64.b64encode(random.Random(seed).randbytes(size)).decode()
    return [body[start : start + 64] for start in range(0, len(body), 64)]


def pem(lines, label="RSA PRIVATE KEY"):
    return [f"-----BEGIN {label}-----", *lines, f"-----END {label}-----"]


def redactor(home="/home/builder", **settings):
    return Redactor(RedactSettings(**settings), Path(home))


def redacted(text, **settings):
    return redactor(**settings).text(text)


def session_of(*steps, spool=None, **fields):
    step_list = (spool or Spool()).new_list()
    for step in steps:
        step_list.append(step)
    fields = {"id": "one", "agent": "claude", "agent_label": "Claude Code", **fields}
    return Session(key=session_key("claude", fields["id"]), steps=step_list, **fields)
