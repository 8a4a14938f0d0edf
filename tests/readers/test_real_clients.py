"""The logs that scripts/clients kept are read as the script made them happen."""

import pytest

from scripts.clients.check import differences
from scripts.clients.clients import CLIENTS
from tests.support.fixtures import lay_out
from tests.support.sessions import read_sessions


@pytest.mark.parametrize("client", CLIENTS.values(), ids=list(CLIENTS))
def test_a_real_log_tells_the_story(client, tmp_path):
    sessions = read_sessions(lay_out(client.agent, tmp_path))
    played = [session for session in sessions if session.project == "demo"]
    assert differences(client, played) == []
    assert differences(client, played[1:]) != []
