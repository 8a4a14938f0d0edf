"""A secret stays masked however a tool shows, escapes, wraps or cuts the text around it."""

import base64
import html
import json
import re
import shlex
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.redact.samples import noise, redactor
from tests.redact.test_rules import ANY_PASSWORD, READABLE, TOKENS

REDACTOR = redactor()
SECRET = noise(40)


def each_line(start):
    return lambda text: "\n".join(start.format(n) + s for n, s in enumerate(text.split("\n"), 9))


def coloured(text):
    return re.sub(r"\w+", "\x1b[1;32m\\g<0>\x1b[0m", text)


SHOWN = {
    "json": json.dumps,
    "json twice": lambda text: json.dumps(json.dumps(text)),
    "repr": repr,
    "crlf": lambda text: text.replace("\n", "\r\n") + "\r\n",
    "cat -n": each_line("{:6}\t"),
    "grep": each_line("conf/app.yml-{}-"),
    "diff": each_line("+"),
    "quotation": each_line("> "),
    "colour": coloured,
    "escaped colour": lambda text: repr(coloured(text)),
    "url": lambda text: "https://host/?q=" + quote(text, safe=""),
    "html": html.escape,
    "go": lambda text: re.sub("[<>&]", lambda m: f"\\u{ord(m[0]):04x}", json.dumps(text)),
    "shell": lambda text: "bash -lc " + shlex.quote(text),
}
PLACES = [
    "DB_PASSWORD=§",
    "password = '§'",
    '{"apiKey": "§"}',
    "password: >-\n  §\n",
    "- name: DB_PASSWORD\n  value: §\n",
    "kind: Secret\ndata:\n  url: §\n",
    "<key>password</key>\n<string>§</string>",
    "machine host\n  login me\n  password §\n",
    "ENV API_TOKEN §",
    "tool --client-secret '§'",
    "curl -u me:§ host",
    "Authorization: Bearer §",
    "Cookie: a=b; session=§",
    "https://me:§@host/x?a=1&token=§",
]


@pytest.mark.parametrize("how", SHOWN)
def test_a_secret_is_found_however_its_text_is_shown(how):
    shown = (SHOWN[how](place.replace("§", SECRET)) for place in PLACES)
    assert not [text for text in shown if SECRET in REDACTOR.text(text)]


def wrapped(text):
    return "\n".join(text[start : start + 80] for start in range(0, len(text), 80))


def shows_part_of(secret, text):
    return any(secret[start : start + 16] in text for start in range(len(secret) - 15))


def test_a_token_that_a_terminal_wrapped_loses_every_line():
    # The sign of a Mailchimp key is its ending.
    for token in (token for kind, token in TOKENS if kind != "mailchimp-key"):
        for on_first_line in range(23, 44, 3):
            masked = REDACTOR.text(wrapped(f"{' ' * (80 - on_first_line)}{token} done"))
            assert not shows_part_of(token[16:], masked), masked


def test_the_line_after_a_token_is_not_taken_for_its_rest():
    for following in ("Success", "NODE_ENV=production", "AB_ID=1", "db2: up"):
        assert REDACTOR.text(f"{TOKENS[0][1]}\n{following}").endswith(f"]\n{following}")


@pytest.mark.parametrize(
    "text", [SECRET[:17] + "…", "…" + SECRET[-17:], SECRET[9:26], wrapped(" " * 60 + SECRET)]
)
def test_part_of_a_known_secret_is_masked(text):
    assert not shows_part_of(SECRET, REDACTOR.text(f"API_TOKEN={SECRET}\n{text}"))


@pytest.mark.parametrize("user", ["a:", "ab:", "abc:"])
def test_a_known_secret_is_masked_in_base64_among_other_data(user):
    encoded = base64.b64encode(f"{user}{SECRET}\n".encode()).decode()
    assert not shows_part_of(encoded, REDACTOR.text(f"API_TOKEN={SECRET}\n{encoded}"))


HOW = st.sampled_from([str, *SHOWN.values()])
PLANTED = st.sampled_from([place.replace("§", SECRET) for place in ANY_PASSWORD + PLACES])


@settings(max_examples=300, derandomize=True)
@given(HOW, PLANTED)
def test_redacting_again_changes_nothing(show, text):
    once = REDACTOR.text(show(f"{text}\n/home/kim/a"))
    assert REDACTOR.text(once) == once


@settings(max_examples=300, derandomize=True)
@given(
    HOW, PLANTED | st.sampled_from(READABLE), st.integers(0, 80), st.text(max_size=2), st.booleans()
)
def test_damaged_text_changes_only_where_it_is_masked(show, text, place, inserted, is_cut):
    text = show(text)
    text = text[:place] + inserted + text[place:] * (not is_cut)
    masked = REDACTOR.text(text)
    kept = re.split(r"\[REDACTED:[\w-]+\]", masked)
    assert masked.count("\n") == text.count("\n")
    if "[1;32m" not in text:  # colour codes inside a secret move to its end
        assert re.fullmatch(".+".join(map(re.escape, kept)), text, re.DOTALL)
