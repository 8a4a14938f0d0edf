"""Scores a session from 100 down. docs/health.md explains the model."""

from itertools import groupby
from typing import NamedTuple

from agentsite.analysis.context import ContextUse, mid_turn_compactions
from agentsite.analysis.hints import find_hints
from agentsite.analysis.outcome import Verdict
from agentsite.analysis.summary import Failure, Grade, Health, Penalty
from agentsite.analysis.text import plain_text
from agentsite.analysis.titles import asked, is_meaningful
from agentsite.analysis.trace import AGENT_KINDS, Beat, Call, Trace
from agentsite.analysis.work import Work


class _Charge(NamedTuple):
    points: int  # for each occurrence
    cap: int
    # In a session with more calls than this, the points are a rate for this many.
    per: int = 50


_OUTCOME_POINTS = {"errored": 30, "abandoned": 15}
_CHARGES = {
    "retry_loop": _Charge(6, 25),
    "failure_streak": _Charge(5, 20),
    "tool_failures": _Charge(3, 20),
    "recovered_failures": _Charge(1, 10),
    "edit_churn": _Charge(4, 20),
    "mid_task_compactions": _Charge(8, 16, per=100),
    "redirections": _Charge(5, 20, per=200),
}
_CONTEXT_POINTS = 10
# The share of requests with a nearly full context at which that penalty is charged in full.
_CROWDED_SHARE = 0.5
_RUN_LENGTH = 3
_CHURN_REWORKS = 3
_EVIDENCE_LENGTH = 120
_GRADES: tuple[tuple[int, Grade], ...] = ((90, "A"), (75, "B"), (60, "C"), (40, "D"))


def grade_of(score: int) -> Grade:
    return next((grade for lowest, grade in _GRADES if score >= lowest), "F")


def assess_health(
    trace: Trace, verdict: Verdict, failures: list[Failure], work: Work, context: ContextUse
) -> Health:
    health = Health(
        verdict.outcome,
        verdict.confidence,
        score=None,
        grade=None,
        reason=verdict.reason,
        step=verdict.step,
        hints=find_hints(trace, [edit.call.step for edit in work.edits]),
    )
    worked = any(beat.kind in AGENT_KINDS for beat in trace.beats)
    if verdict.outcome == "unknown" or not (worked or verdict.outcome == "errored"):
        return health
    penalties = [
        *_outcome_penalty(trace, verdict),
        *_failure_penalties(trace, failures),
        *_redirection_penalty(trace),
        *_churn_penalty(trace, work),
        *_context_penalty(trace, context),
    ]
    health.penalties = sorted((p for p in penalties if p.points), key=lambda p: -p.points)
    health.score = max(0, 100 - sum(penalty.points for penalty in health.penalties))
    health.grade = grade_of(health.score)
    recorded = {
        "outcome": True,
        "tools": any(call.status not in ("pending", "unrecorded") for call in trace.calls),
        "edits": bool(work.edits),
        "context": bool(context.measured and context.window),
    }
    health.basis = [name for name, present in recorded.items() if present]
    return health


def _scaled(trace: Trace, kind: str, count: int, steps: list[int], evidence: str = "") -> Penalty:
    charge = _CHARGES[kind]
    points = count * charge.points * charge.per / max(len(trace.calls), charge.per)
    return Penalty(kind, min(charge.cap, int(points + 0.5)), steps, evidence, count)


def _outcome_penalty(trace: Trace, verdict: Verdict) -> list[Penalty]:
    if verdict.outcome not in _OUTCOME_POINTS or verdict.step is None:
        return []
    beat = trace.beats[verdict.step]
    if isinstance(beat, Call):
        call = trace.tool_call(beat)
        evidence = plain_text(call.target or call.name, _EVIDENCE_LENGTH)
    else:
        evidence = plain_text(trace.text(beat), _EVIDENCE_LENGTH)
    points = _OUTCOME_POINTS[verdict.outcome]
    return [Penalty(f"outcome_{verdict.outcome}", points, [verdict.step], evidence)]


def _failure_penalties(trace: Trace, failures: list[Failure]) -> list[Penalty]:
    """Each failed call is charged once, under the worst pattern that it is part of."""
    if not failures:
        return []
    retried, in_streak = _retried(trace, failures), _in_streaks(trace)
    groups: dict[str, list[Failure]] = {}
    for failure in failures:
        if failure.step in retried:
            kind = "retry_loop"
        elif failure.step in in_streak:
            kind = "failure_streak"
        else:
            kind = "recovered_failures" if failure.recovered else "tool_failures"
        groups.setdefault(kind, []).append(failure)
    return [
        _scaled(
            trace,
            kind,
            len(group),
            [failure.step for failure in group],
            group[0].example or group[0].error or group[0].command,
        )
        for kind, group in groups.items()
    ]


def _retried(trace: Trace, failures: list[Failure]) -> set[int]:
    """Failures of one command with one error, again and again, with nothing changed in between."""
    by_step = {failure.step: failure for failure in failures}
    runs: list[list[int]] = []
    open_runs: dict[tuple[str, str], list[int]] = {}
    for beat in trace.beats:
        if beat.kind in ("prompt", "instruction"):
            open_runs.clear()
        elif isinstance(beat, Call) and not beat.polling:
            if failure := by_step.get(beat.step):
                run = open_runs.setdefault((failure.command, failure.error), [])
                run.append(beat.step)
                if len(run) == _RUN_LENGTH:
                    runs.append(run)
            elif beat.status == "ok" and beat.tool in ("edit", "write", "shell"):
                open_runs.clear()
    return {step for run in runs if _attempts(trace, run) >= _RUN_LENGTH for step in run}


def _in_streaks(trace: Trace) -> set[int]:
    judged = (call for call in trace.calls if call.status in ("ok", "failed") and not call.polling)
    runs = (
        [call.step for call in run]
        for status, run in groupby(judged, lambda call: call.status)
        if status == "failed"
    )
    return {step for run in runs if _attempts(trace, run) >= _RUN_LENGTH for step in run}


def _attempts(trace: Trace, steps: list[int]) -> int:
    """Calls sent together are one attempt: none was made in the knowledge of another's failure."""
    attempts, answered_at = 0, None
    for step in steps:
        call = trace.beats[step]
        assert isinstance(call, Call)
        attempts += answered_at is None or call.at is None or call.at >= answered_at
        answered_at = call.ended_at
    return attempts


def _redirection_penalty(trace: Trace) -> list[Penalty]:
    """The user stopped the agent at work and told it something else, again and again."""
    redirections: list[Beat] = []
    working = stopped = False
    for beat in trace.beats:
        if isinstance(beat, Call):
            # Declining a call is part of approving the others, though it stops the agent too.
            working, stopped = beat.status != "declined", False
        elif beat.kind == "interruption":
            stopped = working
        elif beat.kind == "prompt" and (stopped or not beat.queued):
            if stopped and is_meaningful(trace.text(beat)):
                redirections.append(beat)
            working = stopped = False
    if len(redirections) < _RUN_LENGTH:
        return []
    steps = [beat.step for beat in redirections]
    evidence = asked(trace.text(redirections[0]), _EVIDENCE_LENGTH)
    return [_scaled(trace, "redirections", len(steps), steps, evidence)]


def _churn_penalty(trace: Trace, work: Work) -> list[Penalty]:
    files = [file for file in work.files if len(file.rework_steps) >= _CHURN_REWORKS]
    if not files:
        return []
    steps = sorted({step for file in files for step in file.rework_steps})
    worst = max(files, key=lambda file: len(file.rework_steps))
    return [_scaled(trace, "edit_churn", len(files), steps, worst.path)]


def _context_penalty(trace: Trace, context: ContextUse) -> list[Penalty]:
    # A full context and the compaction that it forces are one incident.
    if steps := mid_turn_compactions(trace):
        return [_scaled(trace, "mid_task_compactions", len(steps), steps)]
    if not context.crowded_steps:
        return []
    count = len(context.crowded_steps)
    points = round(_CONTEXT_POINTS * min(1, count / context.measured / _CROWDED_SHARE))
    return [Penalty("context_pressure", points, sorted(set(context.crowded_steps)), count=count)]
