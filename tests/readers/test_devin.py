from tests.support.fixtures import Rewrites, lay_out, tokens
from tests.support.rewriting import by_id, run_sql, said


def test_a_subagent_and_the_summariser_are_kept_out_of_the_conversation(tmp_path):
    sessions = Rewrites(tmp_path).read(lay_out("devin", tmp_path) / "home")
    main, subagent = by_id(sessions, "deep-forest"), by_id(sessions, "d8")
    assert said(main) == ["Check the grafts", "See notes.md.", "Thanks", "Welcome."]
    assert (tokens(main), tokens(subagent)) == ((600, 60, 0, 0), (20, 2, 0, 0))
    assert main.steps[2].subagents == [subagent.key]


def test_a_background_subagent_is_found_by_its_head(tmp_path):
    (database,) = lay_out("devin", tmp_path).rglob("sessions.db")
    run_sql(
        database,
        """UPDATE message_nodes SET chat_message = json_remove(chat_message, '$.metadata')
            WHERE node_id = 7;
        CREATE TABLE subagent_heads (session_id, agent_id, chain_node_id);
        INSERT INTO subagent_heads VALUES ('deep-forest', 'later', 6)""",
    )
    subagent = by_id(Rewrites(tmp_path).read(database), "later")
    assert said(subagent) == ["Find the list.", "It is in notes.md."]
