from tests.support.fixtures import Rewrites, lay_out, tokens
from tests.support.rewriting import change_json


def test_a_trajectory_brings_the_files_of_its_run(tmp_path):
    run = lay_out("atif", tmp_path) / "files" / "run"
    sessions = Rewrites(tmp_path).read(run / "trajectory.json")
    assert (len(sessions), tokens(*sessions)) == (4, (1400, 84, 1600, 0))


def test_a_trajectory_cannot_choose_a_file_to_read(tmp_path):
    run = lay_out("atif", tmp_path) / "files" / "run"
    (run / "trajectory.cont-1.json").rename(tmp_path / "other.json")
    pointer = {"continued_trajectory_ref": "../../other.json"}
    change_json(run / "trajectory.json", lambda old: old | pointer)
    assert len(Rewrites(tmp_path).read(run)) == 3
