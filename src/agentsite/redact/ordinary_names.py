"""User and host names that are also ordinary words, and would wreck a text if masked all over."""

from agentsite.redact.names import word_set
from agentsite.redact.values import is_common_word

_ACCOUNTS = word_set(
    "admin agent ai alpine analyst api app apps appuser arch assistant bin bot box build builder "
    "centos ci circleci cloud code coder codespace codespaces computer core daemon demo deno "
    "desktop dev developer devbox ec2-user engineer example fedora git gitpod go guest home host "
    "jovyan kali lab laptop linux local mac macbook machine main me model myuser nas nginx nobody "
    "node opc owner pc person pi redis repl repo research root runner runneradmin sample site "
    "someone somebody staff student sys team temp tmp tool tools tower users vm vscode web work "
    "workspace workspaces workstation www www-data xxx you yourname yourusername"
)
# What follows /home/ or /Users/ in paths that are no one's home.
_FOLDERS = word_set(
    "bin cache components content docs documents downloads file files header hero images layout "
    "lib library log logs menu overview path projects screen screens scripts section src styles "
    "tests utils view views widgets"
)
_GIVEN_NAMES = word_set(
    "art ash bill chip dash drew echo frank gene grace grant hope hunter jack lane mark mat max "
    "may miles min page pat pip ray reed rich rob ruby rust sky sum tab van will win"
)


def is_ordinary(name: str) -> bool:
    name = name.lower()
    listed = name in _ACCOUNTS or name in _FOLDERS or name in _GIVEN_NAMES
    return listed or len(name) < 3 or name.isdigit() or is_common_word(name)
