"""Turns redacted sessions into Summaries."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

from agentsite.analysis.context import measure_context
from agentsite.analysis.failures import find_declines, find_failures
from agentsite.analysis.health import assess_health
from agentsite.analysis.outcome import current_state, judge_outcome
from agentsite.analysis.prices import PriceList
from agentsite.analysis.rates import Rates, request_cost
from agentsite.analysis.slots import make_slots
from agentsite.analysis.summary import UNNAMED_MODEL, Slot, Summary, Tokens, known_sum, pack_rows
from agentsite.analysis.text import plain_text
from agentsite.analysis.timing import Activity
from agentsite.analysis.titles import asked, make_title, request_beat
from agentsite.analysis.trace import trace_session
from agentsite.analysis.turns import measure_turns
from agentsite.analysis.work import Work
from agentsite.config import Settings
from agentsite.model import Request, Session
from agentsite.model.steps import SessionKey

EXCERPT_LENGTH = 180


class Analyst:
    """Make one for each process. `now` is the time of the build, in seconds since the epoch."""

    def __init__(self, settings: Settings, now: float) -> None:
        self._prices = PriceList(settings)
        self._now = now

    def summarise(self, family: Sequence[Session]) -> list[Summary]:
        """One for each session, in the same order. Parents must come before their subagents."""
        assignments: dict[SessionKey, str] = {}
        summaries = [self._summarise(session, assignments) for session in family]
        by_key = {summary.key: summary for summary in summaries}
        for summary in reversed(summaries):
            del by_key[summary.key]
            parent = by_key.get(summary.parent) if summary.parent else None
            if parent:
                parent.total_cost_usd = known_sum((parent.total_cost_usd, summary.total_cost_usd))
                parent.total_cost_is_low |= summary.total_cost_is_low
        self._prices.save()
        return summaries

    def request_costs(self, session: Session) -> list[float | None]:
        """US dollars for each of `session.requests`. None where the model is unpriced."""
        return _costs(session, self._rates(session))

    def _rates(self, session: Session) -> list[Rates | None]:
        rates: list[Rates | None] = []
        at = None
        for request in session.requests:
            if request.at is not None:
                at = request.at
            elif at is None and 0 <= request.step < len(session.steps):
                at = session.steps[request.step].at
            prices = self._prices.get(request.model)
            rates.append(prices.rates(request, at) if prices else None)
        return rates

    def _lacks_fast_rates(self, request: Request) -> bool:
        prices = self._prices.get(request.model)
        return prices is not None and (tariff := prices.tariff(request.at)).fast == tariff.standard

    def _summarise(self, session: Session, assignments: dict[SessionKey, str]) -> Summary:
        trace = trace_session(session)
        activity = Activity(trace)
        work = Work(trace)
        for key, description in work.assignments.items():
            assignments.setdefault(key, description)
        rates = self._rates(session)
        costs = _costs(session, rates)
        slots = make_slots(trace, activity, work.edits, rates)
        failures = find_failures(trace, activity, costs)
        context = measure_context(session, self._prices.get)
        state = current_state(trace, activity.ended_at, self._now)
        request = request_beat(trace)
        replies = (b for b in reversed(trace.beats) if b.kind == "reply" and not b.abandoned)
        answer = next(replies, None)
        cost = known_sum(costs)
        unpriced = {slot.model or UNNAMED_MODEL for slot in slots if slot.unpriced_requests}
        input_unrecorded = _input_unrecorded(session)
        underpriced = any(self._lacks_fast_rates(each) for each in session.requests if each.fast)
        return Summary(
            key=session.key,
            id=session.id,
            agent=session.agent,
            agent_label=session.agent_label,
            title=make_title(trace, request, assignments.get(session.key, "")),
            project=session.project,
            cwd=session.cwd,
            worktree=session.worktree,
            branch=session.branch,
            machine=session.machine,
            parent=session.parent,
            parent_id=session.parent_id,
            forked_from=session.forked_from,
            archived=session.archived,
            automated=session.automated,
            ending=session.ending,
            problems=session.problems,
            problem_count=session.problem_count,
            started_at=activity.started_at,
            ended_at=activity.ended_at,
            active_seconds=activity.seconds,
            status=state.status,
            expires_at=state.expires_at,
            steps=len(trace.beats),
            prompts=sum(slot.prompts for slot in slots),
            messages=sum(slot.prompts + slot.replies for slot in slots),
            tool_calls=len(trace.calls),
            failed_steps=[failure.step for failure in failures],
            request_step=request.step if request else None,
            answer_step=answer.step if answer else None,
            request=asked(trace.text(request), EXCERPT_LENGTH) if request else "",
            answer=plain_text(trace.text(answer), EXCERPT_LENGTH) if answer else "",
            models=_models(slots),
            tokens=_tokens(slots) if session.requests else None,
            cost_usd=cost,
            total_cost_usd=cost,
            unpriced_models=sorted(unpriced),
            input_unrecorded=input_unrecorded,
            total_cost_is_low=bool(unpriced) or underpriced or input_unrecorded != "none",
            context_window=context.window,
            pull_requests=session.pull_requests,
            health=assess_health(trace, judge_outcome(trace, state), failures, work, context),
            rows=pack_rows(
                files=work.files,
                commits=work.commits,
                slots=slots,
                turns=measure_turns(trace, activity),
                failures=failures,
                declines=find_declines(trace),
                skills=work.skills,
                intervals=activity.intervals,
            ),
        )


def _costs(session: Session, rates: list[Rates | None]) -> list[float | None]:
    pairs = zip(session.requests, rates, strict=True)
    return [request_cost(request, rate) for request, rate in pairs]


def _models(slots: list[Slot]) -> list[str]:
    uses: Counter[str] = Counter()
    for slot in slots:
        if slot.model:
            uses[slot.model] += slot.requests or slot.replies + sum(t.calls for t in slot.tools)
    return [model for model, _ in uses.most_common()]


def _tokens(slots: list[Slot]) -> Tokens:
    return Tokens(
        input=sum(slot.input for slot in slots),
        output=sum(slot.output for slot in slots),
        cache_read=sum(slot.cache_read for slot in slots),
        cache_write=sum(slot.cache_write for slot in slots),
    )


def _input_unrecorded(session: Session) -> Literal["none", "some", "all"]:
    lacking = sum(request.output_only for request in session.requests)
    return "none" if not lacking else "all" if lacking == len(session.requests) else "some"
