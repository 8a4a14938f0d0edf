import pytest

from agentsite.model import Reply, ToolCall
from tests.redact.samples import redacted, redactor, session_of


def in_session(text, cwd, home="/home/builder"):
    session = session_of(Reply(text=text), cwd=cwd)
    assert redactor(home).redact([session]) == {}
    return session.steps[0].text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("/Users/kim/app/a.py", "~/app/a.py"),
        ("cd /home/kim.lee && ls /home/kim.", "cd ~ && ls ~."),
        ("PATH=/home/kim/bin:/home/kim/go:/bin", "PATH=~/bin:~/go:/bin"),
        ("/home/jörg/x /Users/太郎/x “/home/kim”", "~/x ~/x “~”"),
        (r"C:\Users\kim\app", r"~\app"),
        (r"c:\\users\\Kim Lee\\app", r"~\\app"),
        (r"\\?\C:\Users\KIMLEE~1\app", r"~\app"),
        (r"C:\Users\kim and more", "~ and more"),
        ("D:/Users/kim/app /c/Users/kim/app /mnt/c/Users/kim/app", "~/app ~/app ~/app"),
        (r"\\wsl$\Ubuntu\home\kim\app", r"~\app"),
        ("/var/home/kim/app", "~/app"),
        ("file:///Users/kim/a file:///C:/Users/kim/a", "file://~/a file://~/a"),
        ("file:///c%3A/Users/kim/a", "file://~/a"),
        ("?path=%2FUsers%2Fkim%2Fapp&b=C%3A%5CUsers%5Ckim%5Capp", "?path=~%2Fapp&b=~%5Capp"),
        (r'"a\n/home/kim\n\/home\/kim\/b"', r'"a\n~\n~\/b"'),
        ("cc -I/home/kim/include", "cc -I~/include"),
        ("--- a/home/kim/x\n+/home/kim/y", "--- a~/x\n+~/y"),
        ("\x1b[35m/home/kim/x\x1b[m", "\x1b[35m~/x\x1b[m"),
        ("/Users/kim/.claude/projects/-Users-kim-app/1", "~/.claude/projects/~-app/1"),
        ("C--Users-kim-app -home-kim-app", "~-app ~-app"),
    ],
)
def test_anyones_home_becomes_a_tilde(text, expected):
    assert redacted(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "https://site.example/home/kim https://site.example/Users/kim",
        "https://api.example/users/builder/repos",
        "GET /users/42 /users/kim /Users/42 /Users/{id} /home/:tab",
        "src/pages/home/Banner.tsx ./home/kim ${base}/home/kim",
        'href="/home/index.html" to="/home/settings"',
        "/Users/Shared/x /home/linuxbrew/.linuxbrew",
        "--home-dir-mode .nav-home-link-active",
        "/root/review",
        "/home/ /homework/kim",
    ],
)
def test_other_paths_are_left_alone(text):
    assert redacted(text) == text


def test_the_familys_own_user_is_found_where_others_would_be_ambiguous():
    text = "/users/KIM.LEE/a /backup/Users/kim.lee/a /tmp/-Users-kim-lee-app x/Users-kim-lee-app"
    assert in_session(text, "/Users/kim.lee/app") == "~/a /backup/~/a /tmp/~-app x/~-app"


def test_root_is_a_home_only_when_the_family_or_the_machine_says_so():
    text = "/root/app /rooted /srv/root/x projects/-root-app"
    expected = "~/app /rooted /srv/root/x projects/~-app"
    assert in_session(text, "/root/app") == in_session(text, "/srv", home="/root") == expected
    assert in_session(text, "/srv") == text


def test_this_machines_home_may_be_anywhere():
    text = "/data/staff/kim/a /data/staff/kimono %2Fdata%2Fstaff%2Fkim -data-staff-kim-a"
    assert redacted(text, home="/data/staff/kim") == "~/a /data/staff/kimono ~ ~-a"
    assert redacted("/a/b - c", home="/") == "/a/b - c"


@pytest.mark.parametrize(
    "root", ["/Users/kim", r"C:\Users\Kim Lee", "/home/o'neil/app", "/root", "/home/new/app"]
)
def test_a_path_comes_out_the_same_in_every_field(root):
    call = ToolCall(name="Read", kind="read", target=f"{root}/a.py", arguments={"in": root})
    session = session_of(call, cwd=root, root=root)
    redactor().redact([session])
    assert session.root in ("~", "~/app")
    assert session.cwd == call.arguments["in"] == session.root
    assert call.target == f"{session.root}/a.py"
