import shutil
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agentsite.render.session.resume import resume_command
from tests.support.sessions import make_session


def command(cwd, session_id="abc"):
    return resume_command(make_session(id=session_id, cwd=cwd, resume=["agent", session_id]))


@pytest.mark.parametrize(
    ("cwd", "expected"),
    [
        ("/srv/app", "cd /srv/app && agent abc"),
        ("~", "cd ~ && agent abc"),
        ("~/my app", "cd ~/'my app' && agent abc"),
        ("-P", "agent abc"),
        (None, "agent abc"),
        ("C:\\Ann's ’$x", "cd -LiteralPath 'C:\\Ann''s ’’$x'; if ($?) { agent abc }"),
        ("/a\nrm -rf b", None),
        ("/a\u202eb", None),
    ],
)
def test_the_command_goes_to_the_folder_first(cwd, expected):
    assert command(cwd) == expected


def test_an_id_cannot_be_an_option():
    assert command("/srv", "--skip-permissions") is None


@pytest.mark.skipif(not shutil.which("sh"), reason="needs a Unix shell")
@settings(max_examples=40)
@given(*[st.text("a'\"\\$`;&|()<>*?!#~ {}", min_size=1, max_size=10)] * 2)
def test_a_shell_reads_back_exactly_what_the_log_held(folder, session_id):
    stand_ins = 'cd() { printf "%s\\n" "$@"; }; agent() { printf "%s\\n" "$@"; }; '
    script = stand_ins + command(f"/{folder}", session_id)
    printed = subprocess.run(["sh", "-c", script], capture_output=True, text=True, check=True)
    assert printed.stdout == f"/{folder}\n{session_id}\n"
