from tests.support.fixtures import Rewrites, lay_out, tokens
from tests.support.rewriting import by_id, run_sql, said


def test_messages_written_anew_are_not_doubled(tmp_path):
    (database,) = lay_out("goose", tmp_path).rglob("sessions.db")
    archive = Rewrites(tmp_path)
    before = by_id(archive.read(database), "20260528_1")
    run_sql(database, "UPDATE messages SET id = id + 100; DELETE FROM messages WHERE id = 106")
    after = by_id(archive.read(database), "20260528_1")
    assert said(after) == said(before)
    assert (len(after.steps), tokens(after)) == (9, (400, 90, 1800, 800))
