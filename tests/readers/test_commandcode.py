import json

from tests.support.fixtures import Rewrites, lay_out, tokens
from tests.support.rewriting import by_id, said


def test_messages_that_get_new_ids_are_not_doubled(tmp_path):
    home, archive = lay_out("commandcode", tmp_path) / "home", Rewrites(tmp_path)
    before = list(by_id(archive.read(home), "01").steps)
    (log,) = home.rglob("*01.jsonl")
    log.write_text(log.read_text().replace('"id": "m', '"id": "again'))
    assert list(by_id(archive.read(home), "01").steps) == before


def test_the_project_is_found_from_a_path_in_the_log(tmp_path):
    (log,) = lay_out("commandcode", tmp_path).rglob("*01.jsonl")
    log.with_suffix(".meta.json").unlink()
    log.write_text(log.read_text().replace('"ripe.csv"', '"/home/ada/orchard/ripe.csv"'))
    assert [session.cwd for session in Rewrites(tmp_path).read(log)] == ["/home/ada/orchard"]


def test_a_fork_counts_only_its_own_requests_and_a_rewind_is_still_billed(tmp_path):
    sessions = Rewrites(tmp_path).read(lay_out("commandcode", tmp_path) / "home")
    source, fork = by_id(sessions, "03"), by_id(sessions, "04")
    assert said(source)[-2:] == ["~Guess, then", "~Nine kilograms."]
    assert (tokens(source), tokens(fork)) == ((500, 55, 1900, 900), (200, 3, 1100, 0))


def test_a_flat_log_that_is_converted_is_not_doubled(tmp_path):
    call = {"toolCallId": "c", "toolName": "shell_command", "input": {"command": "ls"}}
    flat = [
        ("user", [{"type": "text", "text": "List"}]),
        ("assistant", [{"type": "tool-call", **call}]),
        ("tool", [{"type": "tool-result", "toolCallId": "c", "output": "a"}]),
        ("user", [{"type": "text", "text": "Again"}]),
    ]
    joined = [*flat[:2], ("user", flat[2][1] + flat[3][1])]
    log, archive = tmp_path / "s.jsonl", Rewrites(tmp_path)

    def write(*records):
        log.write_text("".join(json.dumps(record) + "\n" for record in records))

    def entry(number, **fields):
        return {"id": f"e{number}", "timestamp": f"2026-05-28T20:00:0{number}Z", **fields}

    write(*(entry(n, sessionId="s", role=r, content=c) for n, (r, c) in enumerate(flat)))
    (before,) = archive.read(log)
    write(
        entry(0, type="session", id="s", cwd="/home/ada/orchard"),
        *(
            entry(n, type="message", parentId=f"e{n - 1}")
            | {"message": {"role": role, "content": content, "meta": {}}}
            for n, (role, content) in enumerate(joined)
        ),
    )
    (after,) = archive.read(log)
    assert said(after) == said(before) == ["List", "Again"]
    assert (len(after.steps), after.cwd) == (3, "/home/ada/orchard")
