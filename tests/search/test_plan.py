import random
from math import log2

import pytest

from agentsite.search.plan import RECENT_BYTES, SHARD_BYTES, plan_shards
from agentsite.search.state import Document


def archive(count, size=6000):
    return {f"s{n}": Document(f"s{n}", 0, size, n) for n in range(count)}


def plan(documents, previous=(), damaged=()):
    return plan_shards(list(documents.values()), previous, lambda name: name not in damaged)


def size(documents, *shards):
    return sum(documents[key].size for shard in shards for key in shard.members)


def grow(documents, key):
    old = documents[key]
    documents[key] = Document(key, old.digest + 1, old.size + 100, old.recency)


def test_a_clean_build_puts_the_latest_sessions_in_a_small_shard():
    documents = archive(2000)
    *old, recent = plan(documents)[1]
    assert set(recent.members) == {f"s{n}" for n in range(1975, 2000)}
    assert len(old) == 3
    assert not any(shard.recent for shard in old)


def test_a_recent_session_that_grows_redoes_only_the_small_shard():
    documents = archive(2000)
    shards = plan(documents)[1]
    assert plan(documents, shards) == (shards, [])
    grow(documents, "s1990")
    kept, (new,) = plan(documents, shards)
    assert kept == shards[:-1]
    assert new.members.keys() == shards[-1].members.keys()


def test_an_old_session_that_changes_is_costly_only_once():
    documents = archive(2000)
    shards = plan(documents)[1]
    grow(documents, "s3")
    kept, new = plan(documents, shards)
    assert len(new) == 2
    grow(documents, "s3")
    _, (again,) = plan(documents, kept + new)
    assert again.recent
    assert "s3" in again.members


def test_a_damaged_shard_is_redone():
    documents = archive(2000)
    shards = plan(documents)[1]
    assert plan(documents, shards, damaged=[shards[0].name]) == (shards[1:], shards[:1])


def test_a_huge_session_shares_no_shard():
    documents = archive(500) | {"huge": Document("huge", 0, 10 * SHARD_BYTES, 250)}
    assert {"huge": 0} in [shard.members for shard in plan(documents)[1]]


@pytest.mark.parametrize("seed", range(3))
def test_shards_stay_few_and_cheap_over_many_builds(seed):
    chance = random.Random(seed)
    documents = archive(300)
    shards, work, builds = plan(documents)[1], 0, 400
    for build in range(builds):
        for n in range(chance.randrange(4)):
            key = f"new{build}-{n}"
            documents[key] = Document(key, 0, int(chance.expovariate(1 / 15_000)), 1000 + build)
        grow(documents, chance.choice(list(documents)[-5:]))
        if chance.random() < 0.02:
            grow(documents, chance.choice(list(documents)))
        if chance.random() < 0.02:
            del documents[chance.choice(list(documents))]
        kept, new = plan(documents, shards)
        shards = kept + new
        work += size(documents, *new)

        members = sorted(member for shard in shards for member in shard.members.items())
        assert members == sorted((key, each.digest) for key, each in documents.items())
        full = size(documents, *shards) / (SHARD_BYTES / 2)
        assert len(shards) <= full + log2(SHARD_BYTES / RECENT_BYTES) + 1
    assert work / builds < 3 * RECENT_BYTES
