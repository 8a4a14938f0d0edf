from tests.support.fixtures import Rewrites, lay_out, tokens
from tests.support.rewriting import by_id, run_sql, said

CHAT = "20260528202640"


def test_the_layout_with_typed_parts_gives_the_same_words_and_tokens(tmp_path):
    (database,) = lay_out("piebald", tmp_path).rglob("app.db")
    before = by_id(Rewrites(tmp_path).read(database), CHAT)
    moved = ("model", "input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens")
    run_sql(
        database,
        f"""CREATE TABLE message_generations AS
            SELECT id AS message_id, {", ".join(moved)} FROM messages;
        CREATE TABLE tool_execution_context AS SELECT message_part_id FROM message_part_tool_call;
        DROP TABLE message_part_tool_call;
        UPDATE message_parts SET part_type = 'tool' WHERE part_type = 'tool_call';
        ALTER TABLE projects DROP COLUMN directory;"""
        + "".join(f"ALTER TABLE messages DROP COLUMN {name};" for name in moved),
    )
    after = by_id(Rewrites(tmp_path / "newer").read(database), CHAT)
    assert (said(after), tokens(after)) == (said(before), tokens(before))
    assert after.unknown_records == {"a tool's input and result": 2}


def test_the_input_of_other_models_than_claude_includes_the_cache(tmp_path):
    (database,) = lay_out("piebald", tmp_path).rglob("app.db")
    run_sql(database, "UPDATE messages SET model = 'gpt-5', input_tokens = 1000 WHERE id = 3")
    assert tokens(by_id(Rewrites(tmp_path).read(database), CHAT)) == (150, 45, 900, 50)
