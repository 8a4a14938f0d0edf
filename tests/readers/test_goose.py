from tests.support.fixtures import Rewrites, lay_out, tokens
from tests.support.rewriting import by_id, run_sql, said


def test_messages_written_anew_are_not_doubled(tmp_path):
    (database,) = lay_out("goose", tmp_path).rglob("sessions.db")
    archive = Rewrites(tmp_path)
    before = by_id(archive.read(database), "20260528_1-202640")
    run_sql(database, "UPDATE messages SET id = id + 100; DELETE FROM messages WHERE id = 106")
    after = by_id(archive.read(database), "20260528_1-202640")
    assert said(after) == said(before)
    assert (len(after.steps), tokens(after)) == (9, (400, 90, 1800, 800))


def test_a_session_that_takes_a_deleted_ones_id_is_another_session(tmp_path):
    (database,) = lay_out("goose", tmp_path).rglob("sessions.db")
    archive = Rewrites(tmp_path)
    archive.read(database)
    run_sql(
        database,
        """DELETE FROM messages WHERE session_id = '20260528_3';
        UPDATE sessions SET name = 'CLI Session', created_at = '2026-05-28 21:00:00'
            WHERE id = '20260528_3';
        INSERT INTO messages (session_id, role, content_json, created_timestamp)
            VALUES ('20260528_3', 'user', '[{"type": "text", "text": "Mow"}]', 1780002000)""",
    )
    sessions = archive.read(database)
    old, new = by_id(sessions, "_3-202740"), by_id(sessions, "_3-210000")
    assert said(old) == ["Explain it and change nothing.", "The loop stops early."]
    assert (said(new), new.name, new.resume[-1]) == (["Mow"], None, "20260528_3")
