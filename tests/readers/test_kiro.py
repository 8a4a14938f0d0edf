from agentsite.readers import all_readers
from tests.support.fixtures import Rewrites, lay_out
from tests.support.rewriting import by_id, said


def test_credentials_in_the_database_are_not_captured(tmp_path):
    (database,) = lay_out("kiro", tmp_path).rglob("data.sqlite3")
    reader = all_readers()["kiro"]
    (capture,) = reader.capture(*reader.gather([str(database)]))
    captured = b"".join(stream.open().read() for stream in capture.streams.values())
    assert b"Keep a copy first" in captured
    assert b"never-to-be-read" not in captured


def test_an_execution_that_the_ide_deleted_stays_in_the_archive(tmp_path):
    home, archive = lay_out("kiro", tmp_path) / "home", Rewrites(tmp_path)
    archive.read(home)
    next(home.rglob("9f")).unlink()
    (history,) = home.rglob("*03.json")
    history.write_text(history.read_text().replace("Cork order", "Corks"))
    session = by_id(archive.read(home), "03")
    assert (session.name, said(session)) == ("Corks", ["Order more corks", "Fifty are on order."])
