"""The tools that search. Their docstrings are what an agent is told of them."""

import math
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from agentsite.analysis.summary import Summary
from agentsite.mcp import filters
from agentsite.mcp.reading import CONVERSATION, window
from agentsite.mcp.replies import Reply, Rows, clamped, message_row, paged, timestamp
from agentsite.recall.history import History
from agentsite.recall.hits import Hit, find_hits
from agentsite.recall.query import Mode, Query, parse_query
from agentsite.selection import find_session

_SNIPPET = 300
_CONTEXT_LENGTH = 500
# A session is ranked by its first steps that match.
_RANKED_STEPS = 12
_WEIGHTS = {"user": 5, "assistant": 3}
_TITLE_WEIGHT = 3


class _Ranked(NamedTuple):
    has_phrase: bool
    score: float
    summary: Summary


def search_sessions(
    history: History,
    query: Annotated[str, Field(description='Words and "quoted phrases". All must occur.')] = "",
    session_id: Annotated[str, Field(description="Look up this session instead.")] = "",
    project: filters.Project = "",
    date_from: filters.DateFrom = None,
    date_to: filters.DateTo = None,
    sort: Literal["relevance", "recency"] = "relevance",
    limit: Annotated[int, Field(description="At most 30.")] = 10,
    cursor: filters.Cursor = 0,
    include_active: filters.IncludeActive = False,
) -> Reply:
    """Find the past sessions that dealt with a subject, across all agents and projects.

    Gives one row for each session, with a snippet. Read on with get_messages(around=match_ordinal).
    """
    rows = Rows(history)
    if session_id:
        row = rows.brief(find_session(history.summaries, session_id))
        return {"results": [row | {"snippet": "", "match_ordinal": 0}], "next_cursor": None}
    wanted = parse_query(query)
    cutoff = None if include_active else history.library.now - filters.ACTIVE_SECONDS
    exclusions = filters.Exclusions(history, active_since=cutoff)
    chosen = list(exclusions.keep(filters.choose(history, project, since=date_from, until=date_to)))
    found: Iterable[_Ranked] = filter(None, (_rank(history, each, wanted) for each in chosen))
    if sort == "relevance":
        found = sorted(found, key=lambda each: (not each.has_phrase, -each.score))

    def describe(summary: Summary) -> Reply:
        row = rows.brief(summary)
        for part in filter(None, (wanted.phrase, wanted, *wanted.each_term())):
            hits = islice(history.hits(summary, part), _RANKED_STEPS)
            if hit := max(hits, key=_weight, default=None):
                snippet = hit.snippet(wanted, _SNIPPET).text
                return row | {"snippet": snippet, "match_ordinal": hit.row.step}
        return row | {"snippet": summary.request, "match_ordinal": 0}

    results = (describe(each.summary) for each in islice(found, cursor, None))
    return paged("results", results, cursor, clamped(limit, 10, 30)) | exclusions.counts


def _rank(history: History, summary: Summary, query: Query) -> _Ranked | None:
    """Terms in one step count for more than terms that are spread over the session."""
    missing = [term for term in query.each_term() if not term.matches(summary.title)]
    in_title = not missing
    has_phrase = not query.phrase or query.phrase.matches(summary.title)
    weights: list[int] = []
    for block in history.blocks(summary):
        missing = [term for term in missing if not term.first(block.data, 0, block.text_length)]
        if not missing:
            weights += map(_weight, islice(find_hits([block], query), _RANKED_STEPS - len(weights)))
            has_phrase = has_phrase or any(find_hits([block], query.phrase or query))
        if has_phrase and len(weights) == _RANKED_STEPS:
            break
    if missing:
        return None
    score = math.log2(1 + sum(weights)) + _TITLE_WEIGHT * in_title
    return _Ranked(has_phrase, score / 2 if summary.parent else score, summary)


def _weight(hit: Hit) -> int:
    return _WEIGHTS.get(hit.row.role, 1)


def search_content(
    history: History,
    pattern: Annotated[str, Field(description="What to find. Case is ignored.")],
    mode: Annotated[
        Mode,
        Field(
            description="substring; regex (RE2); or terms, for words that must all occur between "
            "one prompt and the next."
        ),
    ] = "substring",
    scope: Annotated[
        Literal["all", "top", "subordinate"],
        Field(description="top leaves subagents out; subordinate keeps only them."),
    ] = "all",
    project: filters.Project = "",
    agent: filters.Agent = "",
    session_id: Annotated[str, Field(description="Only this session, active or not.")] = "",
    git_branch: str = "",
    current_session_id: Annotated[
        str, Field(description="Leave out this session, instead of all that are active.")
    ] = "",
    date_from: filters.DateFrom = None,
    date_to: filters.DateTo = None,
    limit: Annotated[int, Field(description="At most 50.")] = 10,
    cursor: filters.Cursor = 0,
    activity_cutoff: Annotated[
        filters.Moment, Field(description="From the page before, so that pages line up.")
    ] = None,
    include_active: filters.IncludeActive = False,
    include_one_shot: filters.IncludeOneShot = True,
    include_automated: filters.IncludeAutomated = False,
    context: Annotated[int, Field(description="Messages on each side, at most 10.")] = 0,
) -> Reply:
    """Find an exact error message, identifier, command or piece of code in past sessions.

    Covers prompts, replies, thinking, and tool input and output. Gives one row for each matching
    step, the latest session first.
    """
    query = parse_query(pattern, mode)
    chosen = filters.choose(history, project, agent, since=date_from, until=date_to)
    cutoff = None
    if session_id:
        exclusions, named = filters.Exclusions(history), find_session(history.summaries, session_id)
        chosen = [each for each in chosen if each is named]
    else:
        if not (include_active or current_session_id):
            latest = int(history.library.now - filters.ACTIVE_SECONDS)
            cutoff = filters.seconds_of(activity_cutoff) if activity_cutoff else latest
        exclusions = filters.Exclusions(
            history, not include_one_shot, not include_automated, cutoff
        )
    chosen = [
        each
        for each in exclusions.keep(chosen)
        if (scope == "all" or bool(each.parent) == (scope == "subordinate"))
        and (not git_branch or each.branch == git_branch)
        and current_session_id
        not in {each.id, each.key, history.top(each).id, history.top(each).key}
    ]
    rows, around = Rows(history), clamped(context, 0, 10)

    def describe(summary: Summary, hit: Hit) -> Reply:
        step = hit.row.step
        row = rows.brief(summary) | {
            "ordinal": step,
            "role": hit.row.role,
            "location": hit.location,
            "timestamp": timestamp(hit.row.at),
            "snippet": hit.snippet(query, _SNIPPET).text,
            "transcript_revision": history.revision(summary),
        }
        if hit.row.role == "tool":
            row |= {"tool": (hit.row.name or "")[:200], "status": hit.row.status}
        if around:
            before, _, after = window(history.messages(summary), step, around, around, CONVERSATION)
            row["context_before"] = [message_row(each, _CONTEXT_LENGTH) for each in before]
            row["context_after"] = [message_row(each, _CONTEXT_LENGTH) for each in after]
        return row

    found = ((each, hit) for each in chosen for hit in _hits(history, each, query))
    matches = (describe(*pair) for pair in islice(found, cursor, None))
    reply = paged("matches", matches, cursor, clamped(limit, 10, 50))
    return reply | {"activity_cutoff": timestamp(cutoff)} | exclusions.counts


def _hits(history: History, summary: Summary, query: Query) -> Iterator[Hit]:
    """With several terms, one for each turn that holds them all: the step with all, if any."""
    lead, *others = query.each_term()
    if not others:
        yield from history.hits(summary, query)
        return
    turns = {hit.row.turn for hit in history.hits(summary, lead)}
    for term in others:
        turns &= {hit.row.turn for hit in history.hits(summary, term)} if turns else set()
    for turn, group in groupby(history.hits(summary, lead) if turns else (), lambda h: h.row.turn):
        if turn in turns:
            yield max(group, key=lambda h: bool(query.first(h.block.data, h.row.start, h.row.end)))
