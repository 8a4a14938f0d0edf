import json

from tests.support.fixtures import Rewrites, lay_out, tokens
from tests.support.rewriting import by_id, run_sql, said


def test_compaction_neither_loses_messages_nor_bills_them_again(tmp_path):
    (database,) = lay_out("forge", tmp_path).rglob(".forge.db")
    archive = Rewrites(tmp_path)
    before = by_id(archive.read(database), "f1")
    counts = {"prompt_tokens": 2600, "completion_tokens": 80, "cached_tokens": 2200}
    summary = {
        "message": {"text": {"role": "User", "content": "Use the following summary frames"}},
        "usage": {name: {"actual": number} for name, number in counts.items()},
    }
    run_sql(
        database,
        f"""UPDATE conversations SET context = json_object('messages', json_array(
            json_extract(context, '$.messages[0]'), json_extract(context, '$.messages[1]'),
            json('{json.dumps(summary)}'))) WHERE conversation_id = 'f1'""",
    )
    after = by_id(archive.read(database), "f1")
    assert (said(after), tokens(after)) == (said(before), tokens(before))
    assert list(after.steps)[-1].kind == "compaction"
    assert tokens(by_id(Rewrites(tmp_path / "late").read(database), "f1")) == tokens(before)
