"""Keeps a site's search index in step with its sessions."""

from collections.abc import Iterable
from contextlib import suppress

import msgspec

from agentsite.build.cache import Cache
from agentsite.output.folder import OutputFolder
from agentsite.search.state import Document, IndexState
from agentsite.storage import fingerprint


class _Memo(msgspec.Struct):
    """What the output folder remembers of its index: two fingerprints, and the shards."""

    code: int
    documents: int
    state: IndexState


class SearchIndex:
    def __init__(self, output: OutputFolder, documents: Iterable[Document], code: int) -> None:
        self._output = output
        self._documents = {document.key: document for document in documents}
        self._code = code
        self._wanted = fingerprint([(key, each.digest) for key, each in self._documents.items()])
        self._memo: _Memo | None = None
        with suppress(msgspec.MsgspecError):
            memo = msgspec.msgpack.decode(output.memo, type=_Memo)
            self._memo = memo if memo.code == code else None

    def keep_if_current(self) -> bool:
        memo = self._memo
        if memo and memo.documents == self._wanted and all(map(self._intact, memo.state.groups)):
            self._keep(memo.state)
            return True
        return False

    def update(self, cache: Cache) -> None:
        from agentsite.search.shards import update_index

        state = update_index(
            list(self._documents.values()),
            self._memo.state if self._memo else None,
            lambda group: self._output.writer(f"index/{group}"),
            lambda key: cache.read_text(self._documents[key]),
            self._intact,
        )
        self._output.memo = msgspec.msgpack.encode(_Memo(self._code, self._wanted, state))
        self._keep(state)

    def _intact(self, group: str) -> bool:
        return self._output.is_intact(f"index/{group}")

    def _keep(self, state: IndexState) -> None:
        for group in state.groups:
            self._output.keep(f"index/{group}")
