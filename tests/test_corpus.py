"""The public corpus, checked against counts that owe nothing to the readers."""

import json
import re
from collections import Counter

import pytest
from bs4 import BeautifulSoup

from agentsite.output.chunks import read_chunk
from tests.conftest import SHARED

KINDS = ("input", "output", "cache_read", "cache_write")
# From the corpus's own README.
TOTALS = {
    "claude": ((288_560, 1_396_301, 315_624_368, 11_581_223), 0.001),
    "codex": ((10_843_342, 692_501, 237_084_544, 0), 0.01),
}


@pytest.mark.parametrize("agent", TOTALS)
def test_token_totals(corpus_home, corpus_site, agent):
    rows = [row["tokens"] for row in corpus_home.sessions("--agent", agent) if row["tokens"]]
    expected, tolerance = TOTALS[agent]
    assert [sum(row[kind] for row in rows) for kind in KINDS] == pytest.approx(expected, tolerance)


def test_the_current_codex_format(corpus_home):
    [row] = corpus_home.sessions(*(SHARED / "corpus").glob("rollout-*.jsonl"))
    assert (row["prompts"], row["tool_calls"]) == (2, 2)
    assert [row["tokens"][kind] for kind in KINDS] == [6000, 200, 4000, 0]


IDE_REQUEST = "## My request for Codex:"


def texts_in(value):
    if isinstance(value, list):
        return [text for item in value for text in texts_in(item)]
    if isinstance(value, dict):
        return texts_in(value.get("text") or value.get("output") or "")
    return [value] if isinstance(value, str) else []


def said_in(record):
    """The kind and text of each prompt, reply and tool result in a raw record."""
    item = record.get("message") or record.get("payload") or record
    if str(item.get("type")).endswith("call_output"):
        output = item["output"]
        yield "result", "\n".join(texts_in(output))
    elif record.get("attachment", {}).get("type") == "queued_command":
        yield "user", "\n".join(texts_in(record["attachment"]["prompt"]))
    elif item.get("role") in ("user", "assistant") and not record.get("isMeta"):
        for block in item["content"] if isinstance(item["content"], list) else [item["content"]]:
            if isinstance(block, dict) and block["type"] == "tool_result":
                yield "result", "\n".join(texts_in(block["content"]))
            else:
                yield from (
                    (item["role"], text) for text in "".join(texts_in(block)).split(IDE_REQUEST)
                )


# What the site shows in another form: wrappers, process headers, colour codes and home folders.
FRAMING = re.compile(
    r"\A(?:Command: (?s:.*?)\n)?"
    r"(?:(?:Chunk ID|Wall time|Process|Original token|Exit code|Script|Total output).*\n)+"
    r"(?:Output:)?|\AExit code \d+|\(no content\)"
    r"|\A\[Request interrupted.*|\A<(turn_aborted|user_shell_command|image)(?s:.*)"
    r"|<(task-id|tool-use-id|output-file|status|usage|note|task-type|command-message)>(?s:.*?)</\2>"
    r"|</?[\w-]+>|\x1b\[[\d;?]*[A-Za-z]|(?i:[/\\-](?:users|home)[/\\-]+\w+)"
)


def words(text):
    return set(re.findall(r"[A-Za-z]{3,}", text))


def unwrapped(text):
    """Codex wraps some results and notifications in JSON."""
    try:
        value = json.loads(text)
        return "\n".join(texts_in(value.get("output", "")) + list(value.get("status", {}).values()))
    except (ValueError, AttributeError, TypeError):
        return text


def leaves(value):
    if isinstance(value, dict | list):
        return [
            leaf
            for item in (value.values() if isinstance(value, dict) else value)
            for leaf in leaves(item)
        ]
    return [value] if isinstance(value, str) else []


def holds(step, wanted):
    """The corpus has a few secrets, which are masked."""
    return wanted <= step or (
        "REDACTED" in step and len(wanted - step) <= min(5, len(wanted) // 10)
    )


def test_every_prompt_reply_and_result_is_in_one_step_of_its_session(corpus_home, corpus_site):
    rows = [row for row in corpus_home.sessions() if row["agent"] in TOTALS]
    steps = {}
    for row in rows:
        key = row["page"].removeprefix("sessions/").removesuffix(".html")
        chunks = corpus_site.glob(f"chunks/{key}-[pt][0-9]*.js")
        entries = [
            entry
            for chunk in chunks
            for entry in json.loads(read_chunk(chunk.read_bytes()))["steps"]
        ]
        steps[row["id"]] = [words("\n".join(leaves(entry))) for entry in entries]
    parents = {row["id"]: row["parent_id"] for row in rows}
    checked, missing = Counter(), []
    for folder in (".claude/projects", ".codex/sessions"):
        for log in (corpus_home / folder).rglob("*.jsonl"):
            own = log.stem[-36:]
            # Copied history is shown under the session that it came from.
            shown = steps.get(own, []) + steps.get(parents.get(own), [])
            for line in filter(bytes.strip, log.read_bytes().split(b"\n")):
                for kind, text in said_in(json.loads(line)):
                    wanted = words(FRAMING.sub(" ", unwrapped(FRAMING.sub(" ", text))))
                    checked[kind] += bool(wanted)
                    if wanted and not any(holds(step, wanted) for step in shown):
                        missing.append((own, kind, text[:80]))
    assert not missing, "\n".join(map(str, missing))
    assert checked["user"] > 800
    assert checked["assistant"] > 2500
    assert checked["result"] > 5900


def test_every_page_is_reached_by_plain_links_and_none_is_broken(corpus_home, corpus_site):
    pending, reached = [corpus_site / "index.html"], {corpus_site / "index.html"}
    while pending:
        page = pending.pop()
        soup = BeautifulSoup(page.read_bytes(), "html.parser")
        for tag in soup.select("[href], [src]"):
            address = re.split("[#?]", tag.get("href") or tag.get("src") or "")[0]
            if re.match(r"https?:|mailto:", address):
                assert tag.name == "a", page
            elif address and not address.startswith("data:"):
                target = (page.parent / address).resolve()
                assert target.is_file(), (page, address)
                pending += [target] * (target.suffix == ".html" and target not in reached)
                reached.add(target)
    assert {corpus_site / row["page"] for row in corpus_home.sessions()} <= reached
