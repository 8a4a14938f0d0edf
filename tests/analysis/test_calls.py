import pytest
from hypothesis import given
from hypothesis import strategies as st

from agentsite.analysis.calls import blamed_command, is_failure, normalised_error, telling_line
from agentsite.analysis.commits import commits_made
from agentsite.analysis.edits import line_counts, relative_path
from agentsite.analysis.shell import commands
from agentsite.analysis.text import plain_text, shorten, without_escapes
from agentsite.model import FileEdit
from tests.analysis.scenes import fail, read, run
from tests.support.sessions import make_session

SHELLISH = st.lists(
    st.sampled_from(
        [
            *"'\"\\;&|()<>$#\n =",
            "git commit",
            "-m",
            "<<EOF",
            "EOF",
            "uv run",
            "bash -c",
            "sudo",
            "-C",
        ]
    )
    | st.text(max_size=3)
).map("".join)


@pytest.mark.parametrize(
    ("line", "names"),
    [
        ("cd app && CI=1 npm run build 2>&1 | tail -5", ["cd", "npm run build", "tail"]),
        ("git -C ../other push origin main", ["git push"]),
        ("echo 'a; b && c' > out.txt; ls # list; all", ["echo", "ls"]),
        ("timeout 30 uv run --with x python -m pytest -q", ["pytest"]),
        ("python3.12 - <<'EOF'\nprint('it; is')\nEOF\ngh pr create", ["python", "gh pr create"]),
        ("/bin/bash -lc 'go test ./...'", ["go test"]),
        ("(source env && \\\n ./tools/check.exe)", ["source", "check"]),
    ],
)
def test_commands_are_named(line, names):
    assert [command.name for command in commands(line)] == names


@given(SHELLISH, SHELLISH)
def test_any_command_and_output_can_be_judged(line, output):
    call = fail(line, output)
    assert all(command.words for command in commands(line))
    assert is_failure(call) or commands(line)
    assert blamed_command(call, normalised_error(telling_line(call)))
    assert all("\n" not in made.subject for made in commits_made(run(line, output)))


@pytest.mark.parametrize(
    ("call", "failed"),
    [
        (fail("grep -r needle src", ""), False),
        (fail("cd src && cat a | rg needle", ""), False),
        (fail("grep -q x a && echo found", ""), False),
        (fail("git diff --exit-code", "-raise ValueError: error: x"), False),
        (fail("grep needle missing", "grep: missing: No such file", exit_code=2), True),
        (fail("cd missing && grep x a", "cd: missing: No such file or directory"), True),
        (fail("make && grep x out", "error: no rule"), True),
        (fail("grep x a | python check.py", ""), True),
        (fail("echo grep; pytest", ""), True),
        (run("cat log", "Traceback (most recent call last):"), False),
        (run(status="declined"), False),
        (run(status="interrupted"), False),
        (run(status="unrecorded"), False),
        (read(status="failed"), True),
    ],
)
def test_what_counts_as_a_failure(call, failed):
    assert is_failure(call) is failed


@pytest.mark.parametrize(
    ("command", "output", "line"),
    [
        ("python a", "Traceback (most recent call last):\nKeyError: 1\nOSError: b", "OSError: b"),
        (
            "git push",
            "Exit code 128\n\x1b[31mfatal: no remote\x1b[0m\nhint: add",
            "fatal: no remote",
        ),
        ("go test", "go: downloading x\n--- FAIL: TestA\nFAIL", "--- FAIL: TestA"),
        ("rg x a b", "a:1:unknown error\nrg: b: No such file", "rg: b: No such file"),
        ("rg x a", "a:1:unknown error\nb\nc\nd", ""),
        ("./check", "0 errors so far\nToo slow\n-----", "Too slow"),
        ("false", "Exit code 1", ""),
        ("rg x a b 2>/dev/null", "a.py:1:raise error", ""),
        ("rg error src && ./check", "src/a.py:9:print('error: x')\nToo slow", "Too slow"),
        ("rg x a; go vet", "a.go:1:failed\nb.go:3:4: undefined: c", "b.go:3:4: undefined: c"),
        (
            "lint",
            "Checking\n┃ Too deep.\n┃   lib/a.ex:3:5 #(A.b)\nUse `lint explain`.",
            "Too deep.",
        ),
        ("lint", "Checking\n2 findings\n\nRun `lint --fix` to mend them.", "2 findings"),
        ("gh pr", "give a title\nUsage: gh pr\n  --recover  from a failed run", "give a title"),
        ("grep a b; echo ==", "7:a\n(eval):1: = not found", "(eval):1: = not found"),
        ("scan", "  12: log('failed')\nIssues: 1", "Issues: 1"),
    ],
)
def test_telling_line(command, output, line):
    assert telling_line(fail(command, output)) == line


def test_the_same_error_in_other_places_is_one_error():
    lines = ["src/a.go:12:3: undefined: x (abc1234)", "C:\\b\\c.go:7:1: undefined: x (99fe0a1)"]
    assert {normalised_error(line) for line in lines} == {"<path>:<n>: undefined: x (<id>)"}
    assert normalised_error("status code 404") != normalised_error("status code 500")


@pytest.mark.parametrize(
    ("command", "error", "blamed"),
    [
        ("git add . && git commit -m x", "hook failed", "git commit"),
        ("make && cat out", "cat: out: No such file", "cat"),
        ("sed -n 1p a; echo ===", "(eval):1: == not found", "Bash"),
    ],
)
def test_blame(command, error, blamed):
    assert blamed_command(fail(command), error) == blamed


HEREDOC = 'git commit -qm "$(cat <<\'EOF\'\nIt\'s "done"\n\nBody\nEOF\n)"'


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        (run("git commit -m x", "[main (root-commit) abc1234] Start"), [("abc1234", "Start")]),
        (fail("git commit -m x && git push", "[a abc1234] x\nfatal: no"), [("abc1234", "x")]),
        (run("git commit -qm Fix && git log --oneline", "abc1234 Fix"), [("abc1234", "Fix")]),
        (run("git commit -qF f && git log --oneline", "abc1234 Fix"), [("abc1234", "Fix")]),
        (run(HEREDOC), [("", 'It\'s "done"')]),
        (run("git commit -m x | tail", "nothing to commit, working tree clean"), []),
        (run("git commit --dry-run -m x"), []),
        (run("echo 'git commit -m x'; cat notes", "[main abc1234] Quoted"), []),
        (run("git commit -m x", status="declined"), []),
    ],
)
def test_commits(call, expected):
    assert [made[:2] for made in commits_made(call)] == expected


def test_lines_that_look_like_file_headers_are_counted():
    assert line_counts(FileEdit("a", "update", "@@\n--- sql\n+++i\n a + b\n+c")) == (2, 1)


@pytest.mark.parametrize(
    ("root", "cwd", "path", "expected"),
    [
        ("/app", "/app", "/app/src/a.py", "src/a.py"),
        ("/app", "/app", "/apple/a.py", "/apple/a.py"),
        ("~/app", "~/app/web", "../a.py", "a.py"),
        ("/app", "/app", "../b/a.py", "/b/a.py"),
        ("/app", "/app", "/app", "."),
        ("C:\\App", "C:\\App", "c:\\app\\src\\A.py", "src/A.py"),
        ("~\\app", "~\\app", "~\\app\\a.py", "a.py"),
        (None, None, "/a.py", "/a.py"),
    ],
)
def test_relative_path(root, cwd, path, expected):
    assert relative_path(path, make_session(root=root, cwd=cwd)) == expected


def test_plain_text_drops_marks_and_keeps_words():
    markdown = "# Fix\n- **a_b** in `*.py`, see [docs](http://x), 2 * 3 * 4"
    assert plain_text(markdown, 80) == "Fix a_b in *.py, see docs, 2 * 3 * 4"
    assert plain_text("**[a.js](js/a.js)** and *see `b`*", 80) == "a.js and see b"


@given(st.text() | st.text("a *`\n\x1b[\u202e"), st.integers(5, 40))
def test_short_text_is_one_bounded_line(text, limit):
    for short in (shorten(text, limit), plain_text(text, limit)):
        assert len(short) <= limit
        assert not set(short) & set("\n\r\x1b\u202e")


def test_a_title_code_that_never_ends_takes_no_text_with_it():
    assert without_escapes("a\x1b]0;title\x07b\x1b]8;;link\x1b\\c") == "abc"
    assert without_escapes("a\x1b]kept\nand this\x07 \x1b[0m") == "akept\nand this\x07 "
