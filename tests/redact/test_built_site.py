"""Plants secrets in every free-text field of the demo's logs, and searches all that is written."""

import json
import re
from string import ascii_lowercase

import pytest

from scripts.demo.stories import demo_files
from tests.redact.samples import noise
from tests.support.cli import Home
from tests.support.site_text import decoded_files, find_text

USER = "zanzibaruser"
# 16 lower-case letters, so that the search index would hold each as one word.
PASSWORD = noise(16, "password", ascii_lowercase)
ORDINARY = noise(16, "ordinary", ascii_lowercase)

# Changing these would make a record unreadable, or cut its links.
STRUCTURE = re.compile(
    r"type|subtype|role|status|source|phase|stop_reason|media_type|data|timestamp|name|"
    r"entrypoint|originator|promptSource|toolDenialKind|commandMode|.*(?:[iI]d|[uU]uid)"
)


class Planter:
    """Gives each field a token of its own, so that a leak names the field."""

    def __init__(self):
        self.fields = {}

    def plant(self, value, field):
        if isinstance(value, dict):
            planted = {key: self.plant(item, key) for key, item in value.items()}
            return planted | ({self.plant("extra", "key"): 1} if field == "input" else {})
        if isinstance(value, list):
            return [self.plant(item, field) for item in value]
        if not isinstance(value, str) or STRUCTURE.fullmatch(field):
            return value
        if field == "arguments":
            return json.dumps(self.plant(json.loads(value), "input"))
        body = noise(36, field, ascii_lowercase)
        self.fields[body[:16]] = field
        secrets = f" ghp{'_'}{body} {PASSWORD} {ORDINARY}"
        # Patches and wrapped text get them on the inside.
        if field == "input":
            return re.sub(r"(?m)^(\+.*|\*\*\* \w+ File: .*)", rf"\1{secrets}", value)
        return re.sub(r"(?=</)|\Z", secrets, value)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    home, planter = Home(tmp_path_factory.mktemp("planted")), Planter()
    for name, content in demo_files().items():
        text = content.decode().replace("/Users/demo", f"/Users/{USER}")
        records = [planter.plant(json.loads(line), "") for line in text.splitlines()]
        path = home / f".{name}".replace("-Users-demo", f"-Users-{USER}")
        path.parent.mkdir(parents=True, exist_ok=True)
        lines = [json.dumps(record) for record in records]
        if name.endswith(".jsonl") and "session_index" not in name:
            lines.append(json.dumps(telling_record(name, records)))
            lines.append(f'{{"broken": "{PASSWORD}')
        path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return home, planter, home.run("build")


def telling_record(name, records):
    """The only place that shows the password to be one, at the very end of a log."""
    text = f"DB_PASSWORD={PASSWORD}"
    if name.startswith("codex"):
        content = [{"type": "output_text", "text": text}]
        payload = {"type": "message", "role": "assistant", "content": content}
        return records[-1] | {"type": "response_item", "payload": payload}
    last = [record for record in records if "uuid" in record][-1]
    envelope = {key: last[key] for key in ("timestamp", "sessionId", "isSidechain", "cwd")}
    message = {"role": "user", "content": text}
    links = {"uuid": f"after-{last['uuid']}", "parentUuid": last["uuid"]}
    return envelope | links | {"type": "user", "message": message}


@pytest.mark.parametrize("folder", ["site", "cache"])
def test_no_planted_secret_is_written(built, folder):
    home, planter, _ = built
    found = find_text(getattr(home, folder), [*planter.fields, PASSWORD, USER, ORDINARY])
    assert len(planter.fields) > 25
    assert found.pop(ORDINARY), "the text beside the secrets must be there"
    assert {planter.fields.get(needle, needle): files for needle, files in found.items()} == {}


def test_the_search_looks_inside_chunks_and_the_index(built):
    home, _, _ = built
    texts = decoded_files(home.site)
    holders = [name for name, text in texts.items() if ORDINARY.lower() in text.lower()]
    assert any(re.fullmatch(r"chunks/.*-t0\.js", name) for name in holders)
    assert any(name.startswith("chunks/search/") for name in holders)


def test_the_terminal_gets_counts_and_no_secret(built):
    home, planter, build = built
    listing = home.run("list", "--json")
    printed = build.stdout + build.stderr + listing.stdout + listing.stderr
    assert re.search(r"\d+ github-token", printed)
    assert [secret for secret in [*planter.fields, PASSWORD] if secret in printed] == []
