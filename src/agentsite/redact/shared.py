"""The profile for what other people will see. It also masks who and where the sessions' user is.

It takes two passes over the whole selection: a survey of each family, then the masking of each
with all the surveys together.
"""

import getpass
import re
import socket
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import xxhash
from msgspec import Struct

from agentsite.config import RedactSettings
from agentsite.model import Session
from agentsite.redact.finding import Finding
from agentsite.redact.homes import Homes, user_of
from agentsite.redact.identities import Identities
from agentsite.redact.known import KnownSecrets
from agentsite.redact.redactor import Redaction, folders_of, vocabulary_of
from agentsite.redact.scanner import Scanner

# A distinct value that was masked: its kind, and a hash of it.
Masked = tuple[str, int]


class Survey(Struct):
    """What is to be masked everywhere. It holds the secrets themselves: never print or store it."""

    # The kind of each value, in every form that it was found in.
    secrets: dict[str, str] = {}
    # The kind of each distinct secret.
    distinct: dict[str, str] = {}
    users: set[str] = set()
    hosts: set[str] = set()
    # Lower-case names that stay readable even if one is also a password.
    vocabulary: set[str] = set()
    # The words in the names of agents and models, which stay even if one is also a user's name.
    product_words: set[str] = set()

    def secret_counts(self) -> Counter[str]:
        return Counter(self.distinct.values())


def survey_machine(home: Path) -> Survey:
    users = {user_of(str(home)) or ""}
    with suppress(OSError, KeyError, ImportError):  # a container's user may have no name
        users.add(getpass.getuser())
    host = socket.gethostname()
    return Survey(users=users - {""}, hosts={host, host.partition(".")[0]} - {""})


def combined(surveys: Iterable[Survey]) -> Survey:
    """The result does not depend on the order."""
    surveys = list(surveys)
    total = Survey(
        KnownSecrets.best_kinds(each.secrets for each in surveys),
        KnownSecrets.best_kinds(each.distinct for each in surveys),
    )
    for survey in surveys:
        total.users |= survey.users
        total.hosts |= survey.hosts
        total.vocabulary |= survey.vocabulary
        total.product_words |= survey.product_words
    return total


class Surveyor:
    """Make one for each process. `redact.enabled` has no say in what is shared."""

    def __init__(self, settings: RedactSettings, home: Path) -> None:
        self._scanner = Scanner(settings)
        self._home = str(home)

    def survey(self, family: Sequence[Session]) -> Survey:
        known, homes = KnownSecrets(), Homes(self._home, folders_of(family))
        redaction = Redaction(self._scanner, known, homes)
        users = homes.users(redaction.learn(family))
        for session in family:
            for batch in session.steps.batches():
                users.update(homes.users(redaction.learn(batch)))
        products = {name for session in family for name in (session.agent, session.agent_label)}
        products |= {request.model or "" for session in family for request in session.requests}
        words = set(re.findall(r"[a-z0-9]+", " ".join(products).lower()))
        return Survey(known.values, known.distinct, users, set(), vocabulary_of(family), words)

    def objects(self, objects: Sequence[object]) -> Survey:
        """Of structs or lists that belong to no session."""
        known, homes = KnownSecrets(), Homes(self._home, ())
        text = Redaction(self._scanner, known, homes).learn(objects)
        return Survey(known.values, known.distinct, homes.users(text))


class SharedRedactor:
    """Make one for each process, from the surveys of this machine and of the whole selection."""

    def __init__(self, settings: RedactSettings, home: Path, survey: Survey) -> None:
        self._scanner = Scanner(settings)
        self._home = str(home)
        self._known = KnownSecrets(survey.vocabulary, survey.secrets)
        self._identities = Identities(survey.users, survey.hosts, survey.product_words)

    def redact(self, family: Sequence[Session], absent_ids: Iterable[str] = ()) -> set[Masked]:
        """Change the sessions in place, and return the addresses and names that were masked.

        `absent_ids` are those of sessions that must not be mentioned.
        """
        masked: set[Masked] = set()
        absent = KnownSecrets(values=dict.fromkeys(absent_ids, "session"))

        def find_others(data: bytes) -> Iterator[Finding]:
            yield from absent.find(data)
            yield from self._noting_identities(masked, data)

        homes = Homes(self._home, folders_of(family))
        Redaction(self._scanner, self._known, homes, find_others).mask_family(family)
        return masked

    def objects(self, objects: Sequence[object]) -> set[Masked]:
        """Like `redact`, for structs or lists that belong to no session."""
        masked: set[Masked] = set()
        find_others = partial(self._noting_identities, masked)
        Redaction(self._scanner, self._known, Homes(self._home, ()), find_others).mask(objects)
        return masked

    def _noting_identities(self, masked: set[Masked], data: bytes) -> Iterator[Finding]:
        for found in self.find_identities(data):
            yield found
            value = data[found.start : found.end]
            masked.add((found.kind, xxhash.xxh3_64_intdigest(value.lower())))

    def find_secrets(self, data: bytes) -> list[Finding]:
        """What the rules find in UTF-8 text, and every secret of the selection, in any spelling."""
        return self._scanner.scan(data, self._known.find(data))

    def find_known_secrets(self, data: bytes) -> list[Finding]:
        """Only the selection's own secrets, for data that the rules would misjudge."""
        return self._unless_allowed(data, self._known.find(data))

    def find_identities(self, data: bytes) -> list[Finding]:
        """E-mail addresses, user names and host names."""
        return self._unless_allowed(data, self._identities.find(data))

    def _unless_allowed(self, data: bytes, findings: Iterable[Finding]) -> list[Finding]:
        return [each for each in findings if not self._scanner.allows(data[each.start : each.end])]
