"""How a session turned out, and what state it is in as of the build."""

import re
from typing import NamedTuple

from agentsite.analysis.summary import Confidence, Outcome, SessionStatus
from agentsite.analysis.trace import AGENT_KINDS, Beat, Call, Trace

# For how long after its last step a session in mid-turn is taken to be running.
RUNNING_SECONDS = 10 * 60
# The same while a call has no result yet, and for how long a finished turn awaits its user.
WAITING_SECONDS = 60 * 60
FINAL_FAILURES = 3

_MID_TURN = ("pending", "unanswered", "truncated")
_CONVERSATION = AGENT_KINDS | {"prompt", "instruction", "api_error", "interruption"}
_GIVING_UP = re.compile(
    r"\bI(?:['’]m| am| was) (?:unable|not able) to\b"
    r"|\bI (?:can['’]t|cannot) (?:proceed|continue|complete)\b"
    r"|\bI (?:don['’]t|do not) have access\b"
)


class Verdict(NamedTuple):
    outcome: Outcome
    confidence: Confidence
    reason: str  # a key of `wording.REASONS`
    step: int | None


class State(NamedTuple):
    status: SessionStatus
    # When the clock alone will change it.
    expires_at: float | None = None


def current_state(trace: Trace, ended_at: float | None, now: float) -> State:
    session = trace.session
    if session.problem_count and not trace.beats:
        return State("unreadable")
    attended = not (session.parent or session.automated)
    live: SessionStatus | None = None
    window = WAITING_SECONDS
    if session.ending in _MID_TURN:
        waiting = _waiting_call(_last_turn(trace))
        live = "needs_you" if waiting and waiting.tool in ("question", "plan") else "running"
        window = WAITING_SECONDS if waiting else RUNNING_SECONDS
    elif attended and session.ending != "empty":
        live = "needs_you"
    if live and ended_at is not None and not session.archived and now < ended_at + window:
        return State(live, ended_at + window)
    return State("unclean" if session.ending in (*_MID_TURN, "errored", "cut_short") else "idle")


def judge_outcome(trace: Trace, state: State) -> Verdict:
    if trace.session.excerpt:
        return Verdict("unknown", "low", "excerpt", None)
    ending = trace.session.ending
    turn = _last_turn(trace)
    if not turn or ending == "empty":
        return Verdict("unknown", "low", "empty", None)
    last = turn[-1]
    if ending in _MID_TURN and state.expires_at is not None:
        return Verdict("unknown", "low", "running", last.step)
    if ending == "interrupted":
        declined = any(isinstance(beat, Call) and beat.status == "declined" for beat in turn[-2:])
        return Verdict("interrupted", "high", "declined" if declined else "interrupted", last.step)
    if ending == "errored":
        return Verdict("errored", "high", "api_error", last.step)
    if ending == "cut_short":
        return Verdict("errored", "medium", "cut_short", last.step)
    if ending == "finished":
        return _judge_finished(trace, turn)
    return _judge_unfinished(trace, turn)


def _judge_finished(trace: Trace, turn: list[Beat]) -> Verdict:
    last = turn[-1]
    if not any(beat.kind in AGENT_KINDS for beat in turn):
        return Verdict("errored", "low", "no_answer", last.step)
    calls = [beat for beat in turn if isinstance(beat, Call)]
    if _ends_in_failures(calls):
        return Verdict("errored", "medium", "final_failures", calls[-1].step)
    if last.kind != "reply":
        return Verdict("completed", "low", "finished", last.step)
    last_failed = bool(calls) and calls[-1].status == "failed"
    # An answer that gives up says so at once. Further down, the same words are usually a caveat.
    if _GIVING_UP.search(trace.text(last)[:300]):
        if last_failed:
            return Verdict("errored", "medium", "gave_up", last.step)
        return Verdict("unknown", "low", "gave_up", last.step)
    if last_failed:
        return Verdict("completed", "low", "answered_after_failure", last.step)
    checked = any(call.status == "ok" for call in calls)
    return Verdict("completed", "high" if checked else "medium", "answered", last.step)


def _judge_unfinished(trace: Trace, turn: list[Beat]) -> Verdict:
    last = turn[-1]
    calls = [beat for beat in turn if isinstance(beat, Call)]
    if trace.session.ending == "truncated":
        return Verdict("unknown", "low", "truncated", last.step)
    if waiting := _waiting_call(turn):
        reason = "question_unanswered" if waiting.tool in ("question", "plan") else "mid_call"
        return Verdict("abandoned", "medium", reason, waiting.step)
    if _ends_in_failures(calls):
        return Verdict("errored", "medium", "final_failures", calls[-1].step)
    if last.kind in ("prompt", "instruction"):
        return Verdict("abandoned", "medium", "prompt_unanswered", last.step)
    return Verdict("abandoned", "medium", "mid_turn", last.step)


def _last_turn(trace: Trace) -> list[Beat]:
    """The conversation from the last prompt on. A closing `/exit` is no part of it."""
    turn = []
    for beat in reversed(trace.beats):
        if beat.kind in _CONVERSATION and not beat.abandoned:
            turn.append(beat)
            if beat.kind in ("prompt", "instruction"):
                break
    return turn[::-1]


def _waiting_call(turn: list[Beat]) -> Call | None:
    for beat in reversed(turn):
        if not isinstance(beat, Call):
            break
        if beat.status == "pending":
            return beat
    return None


def _ends_in_failures(calls: list[Call]) -> bool:
    return [call.status for call in calls[-FINAL_FAILURES:]] == ["failed"] * FINAL_FAILURES
