import base64
import json
import random
import typing
from urllib.parse import quote, quote_plus

import msgspec
import pytest

from agentsite import model
from agentsite.model import Prompt, Reply, Spool, ToolCall, step_list
from agentsite.redact.fields import text_fields
from tests.redact.samples import ALNUM, key_lines, noise, pem, redacted, redactor, session_of

TOKEN = "ghp" + "_" + noise(36)
MASK = "[REDACTED:github-token]"


def texts_after(*texts, **settings):
    session = session_of(*(Reply(text=text) for text in texts), project="marigold")
    counts = redactor(**settings).redact([session])
    return [step.text for step in session.steps], counts


def arguments_after(arguments):
    call = ToolCall(name="login", kind="mcp", arguments=arguments)
    redactor().redact([session_of(call)])
    return call.arguments


def filled(annotation):
    """A value of that type with the token wherever log text can go."""
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if annotation is str:
        return f"see {TOKEN}"
    if annotation is typing.Any:
        return [{TOKEN: [TOKEN, 1, None]}]
    if origin is typing.Literal:
        return arguments[0]
    if origin is list:
        return [filled(arguments[0])]
    if origin is dict:
        return {filled(arguments[0]): filled(arguments[1])}
    if arguments:
        return filled(arguments[0])
    if annotation is model.StepList:
        return session_of(*map(filled, typing.get_args(model.Step))).steps
    if isinstance(annotation, typing.NewType):
        return "claude-key"
    if issubclass(annotation, msgspec.Struct):
        return annotation(**{f.name: filled(f.type) for f in msgspec.structs.fields(annotation)})
    return annotation()


def test_every_text_field_of_the_model_is_redacted():
    session = filled(model.Session)
    before = msgspec.json.encode(session, enc_hook=list).decode()
    assert redactor().redact([session]) == {"github-token": 1}
    assert before.count(TOKEN) > 40
    assert msgspec.json.encode(session, enc_hook=list).decode() == before.replace(TOKEN, MASK)


def test_fields_that_agentsite_fills_are_not_walked():
    assert {"key", "parent", "ending", "steps"}.isdisjoint(text_fields(model.Session))
    assert {"kind", "status", "subagents"}.isdisjoint(text_fields(ToolCall))
    assert "data" not in text_fields(model.Attachment)


def test_structured_arguments_are_judged_by_their_keys():
    mask = "[REDACTED:password]"

    def arguments(a, b, c, d, e):
        return {
            "db": {"user": "postgres", "password": a, "passcode": b},
            "env": [{"name": "DB_PASSWORD", "value": c}, {"name": "MODE", "value": "fast"}],
            "argv": ["login", "--password", d, "--token", "--verbose"],
            "headers": {"Authorization": f"Bearer {e}"},
            "max_tokens": 100000,
        }

    assert arguments_after(arguments("postgres", 482913, 'a "b" 9', "otter", noise(30))) == (
        arguments(mask, mask, mask, mask, "[REDACTED:authorization]")
    )


def test_keys_that_become_equal_keep_their_values():
    assert arguments_after({"/home/a/x": 1, "/home/b/x": 2}) == {"~/x": 1, "~/x (2)": 2}


def test_deep_arguments_do_not_overflow():
    outer = innermost = [TOKEN]
    for _ in range(5000):
        outer = [outer]
    arguments_after({"deep": outer})
    assert innermost == [MASK]


def test_a_secret_is_masked_earlier_later_and_in_other_sessions():
    parent = session_of(Prompt(text="log in with marmalade"), name="Try marmalade")
    child = session_of(Reply(text="DB_PASSWORD=marmalade"), Reply(text="marmalades"), id="two")
    assert redactor().redact([parent, child]) == {"password": 1}
    assert parent.steps[0].text == "log in with [REDACTED:password]"
    assert parent.name == "Try [REDACTED:password]"
    assert child.steps[1].text == "marmalades"


def test_one_family_teaches_nothing_to_the_next():
    shared = redactor()
    shared.redact([session_of(Reply(text="DB_PASSWORD=marmalade"))])
    other = session_of(Reply(text="marmalade"))
    assert shared.redact([other]) == {}
    assert other.steps[0].text == "marmalade"


@pytest.mark.parametrize("word", ["postgres", "admin", "123456", "marigold"])
def test_an_everyday_password_is_masked_only_where_assigned(word):
    texts, counts = texts_after(f"password={word}", f"Start {word} first")
    assert texts == ["password=[REDACTED:password]", f"Start {word} first"]
    assert counts == {"password": 1}


def test_basic_credentials_give_their_password_away():
    header = "Authorization: Basic " + base64.b64encode(b"app:blue-Otter-42").decode()
    texts, counts = texts_after(header, "typed blue-Otter-42")
    assert texts[1] == "typed [REDACTED:password]"
    assert counts == {"authorization": 1}


def test_counts_are_of_distinct_secrets():
    key = pem(key_lines())
    texts, counts = texts_after(
        f"GH_TOKEN={TOKEN} /home/kim",
        f"Authorization: Bearer {TOKEN}",
        "\n".join(key),
        "\\n".join(key[:4]),
        key[5],
        "DB_PASSWORD=a/b@c9xyz postgres://app:a%2Fb%40c9xyz@db",
    )
    assert counts == {"github-token": 1, "password": 1, "private-key": 1}
    assert texts[4] == "[REDACTED:private-key]"


def test_no_match_crosses_from_one_string_to_the_next():
    texts = ["password=", "hunter22", "start", "end", "-----BEGIN PRIVATE KEY-----", noise(64)]
    assert texts_after(*texts, patterns=(r"(?s)start.*end",)) == (texts, {})


@pytest.mark.parametrize("pattern", [r"\s*b\s*", r"\C+", r"[^a]+", r"(?s).", r"\n"])
def test_greedy_patterns_keep_strings_apart(pattern):
    texts, _ = texts_after("b", "a\n", "\nb é", patterns=(pattern,))
    assert [text.count("\n") for text in texts] == [0, 1, 1]


def test_steps_on_disk_are_redacted_with_thousands_of_secrets(monkeypatch):
    monkeypatch.setattr(step_list, "BATCH_BYTES", 20_000)
    secrets = [noise(24, seed) for seed in range(3000)]
    steps = [Reply(text=f"saw {secret}") for secret in secrets]
    steps += [Reply(text=f"SERVICE_TOKEN={secret}") for secret in secrets]
    with Spool() as spool:
        session = session_of(*steps, spool=spool)
        session.steps.spill()
        assert redactor().redact([session]) == {"token": 3000}
        texts = {step.text for step in session.steps}
    assert texts == {"saw [REDACTED:token]", "SERVICE_TOKEN=[REDACTED:token]"}


def test_redaction_can_be_turned_off():
    assert texts_after(f"/home/kim {TOKEN}", enabled=False) == ([f"/home/kim {TOKEN}"], {})
    assert redacted(TOKEN, enabled=False) == TOKEN


SPELLINGS = [
    str,
    lambda text: json.dumps(text)[1:-1],
    lambda text: json.dumps(text, ensure_ascii=False)[1:-1],
    lambda text: quote(text, safe=""),
    quote_plus,
]


def test_any_password_is_found_again_in_any_spelling():
    rng = random.Random(1)
    for _ in range(300):
        inner = "".join(rng.choices(ALNUM + '!@#^&+/="\\é密 ', k=rng.randint(6, 30)))
        password = f"Zq{inner.replace(' ', '7 7')}4"
        source = rng.choice(
            [
                json.dumps({"password": password}),
                f"postgres://app:{quote(password, safe='')}@db/app",
            ]
        )
        texts, counts = texts_after(f"<{rng.choice(SPELLINGS)(password)}>", source)
        assert (texts[0], counts) == ("<[REDACTED:password]>", {"password": 1}), source


FRAGMENTS = [
    *"\n\n\t \"'`\\/:=@-+;,&<>()[]{}%$é密\x00",
    *["\r\n", "\\n", "\x1b[0m", "\x1b[", "password", "API_KEY", "Cookie: ", "Authorization: "],
    *["Bearer ", "https://", "curl -u ", "mysql -p", "/home/", "C:\\Users\\", "-Users-", "kim"],
    *["machine a login b password\t", "@tcp(", "%3A%2F%2F", "%3A", "%40", "value", "hunter22"],
    *pem([noise(64)]),
]


def test_any_text_keeps_its_lines_and_loses_its_token():
    rng = random.Random(2)
    shared = redactor()
    for _ in range(2500):
        left, right = ("".join(rng.choices(FRAGMENTS, k=rng.randint(0, 12))) for _ in "lr")
        text = f"{left} {TOKEN} {right}"
        masked = shared.text(text)
        assert TOKEN[4:] not in masked, text
        assert masked.count("\n") == text.count("\n"), text
        assert "\ufffd" not in masked, text
