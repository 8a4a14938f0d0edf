"""The profile for exports and published sites."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agentsite.config import RedactSettings
from agentsite.model import Prompt, Reply, Request, ToolCall
from agentsite.redact.shared import SharedRedactor, Survey, Surveyor, combined, survey_machine
from tests.support.sessions import make_session

HOME = Path("/home/nobody")
USER, HOST, EMAIL = "[REDACTED:user]", "[REDACTED:host]", "[REDACTED:email]"


def share(*families, users=(), hosts=(), **settings):
    settings = RedactSettings(**settings)
    surveys = [Surveyor(settings, HOME).survey(family) for family in families]
    survey = combined([Survey(users=set(users), hosts=set(hosts)), *surveys])
    redactor = SharedRedactor(settings, HOME, survey)
    return redactor, set().union(*map(redactor.redact, families))


def shared(text, **options):
    session = make_session([Prompt(text)])
    share([session], **options)
    return session.steps[0].text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Author: Ann Lee <ann.lee+git@mail.example.co.uk>", f"Author: {USER} <{EMAIL}>"),
        ("Co-Authored-By: Claude <noreply@example.com>", f"Co-Authored-By: Claude <{EMAIL}>"),
        ("Write to josé@correo.es.", f"Write to {EMAIL}."),
        ("?to=ann%40example.com&x=1", f"?to={EMAIL}&x=1"),
        (r'"hi\nann@example.com"', rf'"hi\n{EMAIL}"'),
        ("+ann@example.com", f"+{EMAIL}"),
        ("Marisol, MARISOL, marisol_dev, marisol.", f"{USER}, {USER}, {USER}_dev, {USER}."),
        ("github.com/marisol/shop", f"github.com/{USER}/shop"),
        ("Jo Bloggs is jo-bloggs", f"{USER} is {USER}"),
        ("on orion7.corp.test, or orion7", f"on {HOST}, or {HOST}"),
        ("marisol@buildbox:~$ ls", f"{USER}@{HOST}:~$ ls"),
        ("ping Anns-MacBook-Pro.local DESKTOP-4F2K9QX", f"ping {HOST} {HOST}"),
        ("dev@buildbox:~$ npm run dev", f"{USER}@{HOST}:~$ npm run dev"),
        ("USER=dev uid=0(root) ~dev", f"USER={USER} uid=0({USER}) ~{USER}"),
        ("-rw-r--r-- 1 dev dev 12 dev.txt", f"-rw-r--r-- 1 {USER} {USER} 12 dev.txt"),
        ("root\n", f"{USER}\n"),
    ],
)  # fmt: skip
def test_addresses_and_names_are_masked(text, expected):
    names = {
        "users": ["marisol", "jo.bloggs", "dev", "root"],
        "hosts": ["orion7.corp.test", "orion7"],
    }
    assert shared(text, **names) == expected
    assert shared(expected, **names) == expected


@pytest.mark.parametrize(
    "text",
    [
        "git clone git@github.com:org/repo.git",
        "icon@2x.png react@18.2.0 @scope/pkg node@latest getty@tty1.service",
        "+@pytest.fixture\n" r'"x\n@pytest.mark"',
        "npm run dev > /dev/null; the root cause is in the user table",
        "anna, banana and anná are not her",
        "[REDACTED:github-token]",
    ],
)
def test_ordinary_text_stays(text):
    assert shared(text, users=["dev", "root", "user", "node", "ann", "redacted", "github"]) == text


def test_a_name_in_any_home_path_is_masked_in_every_family():
    first = make_session([Prompt(r"see C:\Users\Priya\notes")], cwd="/Users/tomasz/app")
    second = make_session([Prompt("ask priya or tomasz")], id="two", branch="tomasz/fix")
    _, masked = share([first], [second])
    assert first.steps[0].text == r"see ~\notes"
    assert (second.steps[0].text, second.branch) == (f"ask {USER} or {USER}", f"{USER}/fix")
    assert [kind for kind, _ in masked] == ["user", "user"]


def test_a_user_named_like_the_agent_breaks_no_model_name():
    request = Request(at=None, model="claude-opus-4-6", step=0)
    session = make_session([Reply("Hi", "claude-opus-4-6")], requests=[request], cwd="/home/opus/x")
    share([session], users=["claude"])
    assert (session.agent, request.model, session.cwd) == ("claude", "claude-opus-4-6", "~/x")


def test_a_secret_from_one_family_is_masked_in_another_and_known_to_the_scan():
    bare = make_session([Prompt("try tr0ubadorquay91 there")])
    named = make_session([ToolCall("Bash", "shell", output="DB_PASSWORD=tr0ubadorquay91")], id="b")
    redactor, _ = share([bare], [named], enabled=False)
    assert bare.steps[0].text == "try [REDACTED:password] there"
    assert [found.kind for found in redactor.find_secrets(b"x tr0ubadorquay91 y")] == ["password"]
    assert redactor.find_known_secrets(b"dHIwdWJhZG9ycXVheTkx")
    assert not redactor.find_secrets(bare.steps[0].text.encode())


def test_a_name_is_found_wherever_it_falls_in_a_long_text():
    for padding in range(2**18 - 12, 2**18):
        assert shared(" " * padding + "marisol x", users=["marisol", "x"]).strip() == f"{USER} x"


def test_an_exception_keeps_an_address_or_a_name():
    text = "marisol wrote to help@example.com"
    assert shared(text, users=["marisol"], allow=("marisol", r".*@example\.com")) == text


def test_this_machine_gives_its_user_and_host(monkeypatch):
    monkeypatch.setattr("socket.gethostname", lambda: "orion7.corp.test")
    monkeypatch.setattr("getpass.getuser", lambda: "mvega")
    survey = survey_machine(Path("/Users/marisol"))
    assert (survey.users, survey.hosts) == ({"marisol", "mvega"}, {"orion7.corp.test", "orion7"})


PIECES = ["marisol", "a@b.io", "dev", "orion7", " ", "\n", "@", ".", "/", "\\n", "é", ":", "x", "-"]


@given(st.lists(st.sampled_from(PIECES), max_size=10).map(" ".join))
def test_no_name_survives_among_other_words(text):
    result = shared(text, users=["marisol", "dev"], hosts=["orion7"])
    assert not any(name in result for name in ("marisol", "a@b.io", "orion7"))
