from tests.support.fixtures import Rewrites, lay_out
from tests.support.rewriting import by_id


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
