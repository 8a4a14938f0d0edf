"""Looks for secrets in the search index, which holds words in lower case and cut short."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import cbor2
from ahocorasick_rs import BytesAhoCorasick

from agentsite.output.chunks import read_chunk
from agentsite.publish.source import SharedSource
from agentsite.redact.buffer import TextBuffer
from agentsite.search import words

# A shorter token could come from any text.
_TELLING_LETTERS = 8


def kinds_in_index(chunks: Sequence[Path], source: SharedSource, texts: Iterable[str]) -> set[str]:
    """The kinds of secret that a search would find.

    A harmless word may share a secret's tokens, so those that the site's clean `texts` account for
    do not count. They are read only when there is such a doubt.
    """
    secrets = [
        (tokens, kind)
        for value, kind in source.survey.secrets.items()
        if max(map(len, tokens := _tokens(value)), default=0) >= _TELLING_LETTERS
        and source.redactor.find_known_secrets(TextBuffer([value]).plain)
    ]
    if not secrets:
        return set()
    wanted = list({token for tokens, _ in secrets for token in tokens})
    stored = BytesAhoCorasick([cbor2.dumps(token.decode()) for token in words.ended(wanted)])
    present = {
        wanted[index]
        for path in chunks
        for index, _, _ in stored.find_matches_as_indexes(read_chunk(path.read_bytes()), True)
    }
    suspects = [(tokens, kind) for tokens, kind in secrets if tokens <= present]
    doubtful = {t for tokens, _ in suspects for t in tokens if len(t) >= _TELLING_LETTERS}
    for text in texts if doubtful else ():
        doubtful -= _tokens(text)
        if not doubtful:
            break
    return {kind for tokens, kind in suspects if tokens & doubtful}


def _tokens(text: str) -> set[bytes]:
    return words.tokens(set(words.split(text.encode(errors="replace"))))
