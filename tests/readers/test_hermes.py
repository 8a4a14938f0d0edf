from tests.support.fixtures import Rewrites, lay_out
from tests.support.rewriting import by_id, run_sql, said


def test_a_session_that_goes_on_after_compaction_shows_only_what_is_new(tmp_path):
    database = lay_out("hermes", tmp_path) / "home" / ".hermes" / "state.db"
    run_sql(
        database,
        """UPDATE sessions SET end_reason = 'compression' WHERE id = 'h2';
        INSERT INTO sessions (id, source, parent_session_id, started_at)
            VALUES ('h4', 'cli', 'h2', 1780000100);
        INSERT INTO messages (session_id, role, content) VALUES
            ('h4', 'user', 'Check the invoices'), ('h4', 'user', '[CONTEXT COMPACTION] Done.'),
            ('h4', 'assistant', 'They agree.'), ('h4', 'user', 'Check the invoices')""",
    )
    sessions = Rewrites(tmp_path).read(database)
    later = by_id(sessions, "h4")
    assert (later.parent, later.forked_from) == (None, by_id(sessions, "h2").key)
    assert said(later) == ["Check the invoices"]


def test_an_undone_turn_is_noticed_though_no_row_was_added(tmp_path):
    database = lay_out("hermes", tmp_path) / "home" / ".hermes" / "state.db"
    archive = Rewrites(tmp_path)
    archive.read(database)
    run_sql(
        database,
        """UPDATE messages SET active = 0 WHERE session_id = 'h2';
        UPDATE sessions SET message_count = 0 WHERE id = 'h2'""",
    )
    assert said(by_id(archive.read(database), "h2")) == ["~Check the invoices", "~They agree."]
