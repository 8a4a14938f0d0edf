import json
from pathlib import Path

import pytest

from agentsite.search import words

# tests/js/search.test.js checks that each query asks for these tokens. A `*` marks a prefix.
CASES = json.loads(Path(__file__).with_name("word_cases.json").read_text(encoding="utf-8"))


def tokens(text):
    return {token.decode() for token in words.tokens(words.split(text.encode()))}


@pytest.mark.parametrize("case", [c for c in CASES if c["matches"]], ids=lambda case: case["name"])
def test_text_has_the_tokens_that_a_matching_query_asks_for(case):
    indexed = tokens(case["text"])
    for wanted in case["tokens"]:
        if wanted.endswith("*"):
            assert any(token.startswith(wanted[:-1]) for token in indexed)
        else:
            assert wanted in indexed


def test_a_word_gives_a_token_from_each_of_its_parts():
    assert tokens("getHTTPUser_name") == {"gethttpusername", "httpusername", "username", "name"}


def test_tokens_are_plain_and_free_of_the_digits_that_end_them():
    every_character = "".join(map(chr, [*range(0xD800), *range(0xE000, 0x10400), 0x20000]))
    letters = set("".join(tokens(every_character) | tokens(" ".join(every_character))))
    assert letters == set("abcdefghijklmnopqrstuvwxyz")
