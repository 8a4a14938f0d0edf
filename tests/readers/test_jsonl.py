"""Whole records survive any damage to the lines around them."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agentsite.readers.common import jsonl
from agentsite.readers.common.jsonl import RecordLines
from agentsite.readers.common.reader import BytesStream, FileStream


def read(data):
    problems = []
    lines = RecordLines(
        BytesStream(data), lambda record: "id" in record, lambda *problem: problems.append(problem)
    )
    return list(lines), problems, lines.unfinished


def line(number, text="x"):
    return json.dumps({"id": number, "message": {"type": "text", "text": text}}).encode()


A, B, C = line(1), line(2), line(3)
RECORDS = [json.loads(each) for each in (A, B, C)]


@pytest.mark.parametrize(
    "data",
    [
        b"\xef\xbb\xbf" + b"\n".join([A, B, C]),
        b"\r\n".join([A, B, C, b""]),
        b"\r".join([A, B, C, b""]),
        b"\n\n  \n".join([b"", A, B, C, b""]),
        A + B + b"\n" + C,
        A + b"\n\xef\xbb\xbf" + B + b"\n" + C,
        "\n".join(json.dumps(record, indent=2) for record in RECORDS).encode(),
        json.dumps(RECORDS, indent=2).encode(),
    ],
    ids=["bom", "crlf", "cr", "blank", "joined", "concatenated", "indented", "array"],
)
def test_another_way_of_saving_gives_the_same_records(data):
    assert read(data) == (RECORDS, [], False)


@pytest.mark.parametrize(
    "damage",
    [
        b"\0" * 50,
        b"garbage ",
        B[:20],
        B[:-1],
        b'{"id": 9, "message":',
        b"\xff\xfe\xfd",
        b'{"a":' * 3000,
    ],
    ids=["nul", "text", "cut", "unclosed", "cut-at-value", "bytes", "deep"],
)
def test_a_record_is_salvaged_from_a_damaged_line(damage):
    padded = line(2, "x" * 600)
    records, problems, _ = read(A + b"\n" + b" " + damage + b" " * 600 + padded + b"\n" + C + b"\n")
    assert [record["id"] for record in records] == [1, 2, 3]
    assert problems == [("not a whole JSON record", 2)]


def test_each_lost_line_is_named():
    _, problems, _ = read(b"\n".join([A, b"oops", b"", b"42", B, b'"text"', C, b""]))
    assert [number for _, number in problems] == [2, 4, 6]


@pytest.mark.parametrize("filler", [b"\n", b" \r\n", b"x\n", b"{}\n"])
def test_a_long_gap_hides_no_record_and_shifts_no_line_number(tmp_path, filler):
    data = A + b"\n" + filler * 100_000 + b'{"other": 1}\noops\n' + B
    (log := tmp_path / "log").write_bytes(data)
    lost = []
    lines = RecordLines(FileStream(str(log)), lambda record: False, lambda _, at: lost.append(at))
    assert [lines.line for _ in lines] == [1, 100_002, 100_004]
    assert lost == [*(range(2, 100_002) if filler.strip() else ()), 100_003]


def test_text_that_is_not_unicode_is_replaced():
    records, problems, _ = read(
        b'{"id": 1, "t": "a\\ud83db \\ud83d\\ude00"}\n{"id": 2, "t": "c\xffd"}\n'
    )
    assert [record["t"] for record in records] == ["a\ufffdb 😀", "c\ufffdd"]
    assert problems == [("bytes that are not UTF-8 were replaced", 2)]


def test_what_only_lenient_writers_produce_is_read():
    huge = "9" * 5000
    records, problems, _ = read(f'{{"id": 1, "a": NaN, "b": {huge}, "c": "x\ty\nz"}}\n'.encode())
    assert (records, problems) == ([{"id": 1, "a": None, "b": huge, "c": "x\ty\nz"}], [])


def test_an_unfinished_last_line_is_a_write_in_progress():
    assert read(A + b"\n" + B[:15]) == (RECORDS[:1], [], True)


def test_utf16_is_named_as_the_cause():
    assert read((A + b"\n").decode().encode("utf-16"))[1] == [
        ("the file is UTF-16; save it as UTF-8", 1)
    ]


def test_damage_that_looks_like_a_byte_order_mark_hides_no_record():
    assert read(A + b"\n\xff\xfe" + B + b"\n" + C)[0] == RECORDS


def test_a_line_over_the_limit_is_refused_alone(monkeypatch):
    monkeypatch.setattr(jsonl, "LINE_LIMIT", 2**20)
    records, problems, _ = read(b"\n".join([A, line(9, "x" * 2**21), C]))
    assert [record["id"] for record in records] == [1, 3]
    assert problems == [("the line is over the limit of 1 MB", 2)]


@given(st.lists(st.tuples(st.text(), st.none() | st.floats(0, 1), st.booleans()), max_size=12))
def test_every_whole_record_survives_torn_neighbours(writes):
    data, whole = b"", []
    for number, (text, torn_at, newline) in enumerate(writes):
        record = line(number, text)
        if torn_at is None:
            whole.append(json.loads(record))
        else:
            record = record[: int(torn_at * (len(record) - 1))]
        data += record + b"\n" * newline
    assert read(data)[0] == whole


@given(st.binary(max_size=200))
def test_any_bytes_leave_the_neighbours_alone(noise):
    records, _, _ = read(A + b"\n" + noise + b"\n" + C + b"\n")
    assert (records[0], records[-1]) == (RECORDS[0], RECORDS[2])
