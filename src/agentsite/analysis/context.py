"""How full the model's context became, and when it was compacted."""

from collections.abc import Callable
from typing import NamedTuple

from agentsite.analysis.rates import ModelPrices
from agentsite.analysis.trace import AGENT_KINDS, Trace
from agentsite.model import Session

NEARLY_FULL = 0.9


class ContextUse(NamedTuple):
    # The one that the largest prompt had to fit in.
    window: int | None = None
    # The requests that record their size, and the steps of those that nearly filled the window.
    measured: int = 0
    crowded_steps: tuple[int, ...] = ()


def measure_context(
    session: Session, prices: Callable[[str | None], ModelPrices | None]
) -> ContextUse:
    sized = [(r.context, r.model, r.step) for r in session.requests if r.context]
    if not sized:
        return ContextUse(window=session.context_window)
    peaks: dict[str | None, int] = {}
    for size, model, _ in sized:
        peaks[model] = max(size, peaks.get(model, 0))
    windows: dict[str | None, int | None] = {}
    for model, peak in peaks.items():
        listed = prices(model)
        extended = 1_000_000 if model and model.endswith("[1m]") else None
        window = session.context_window or extended or (listed.context_window if listed else None)
        # A prompt that did not fit shows that the window was a larger one.
        windows[model] = window if window and peak <= window else None
    crowded = (
        max(step, 0)
        for size, model, step in sized
        if (window := windows[model]) and size > NEARLY_FULL * window
    )
    fullest = max(peaks, key=peaks.__getitem__)
    return ContextUse(windows[fullest], len(sized), tuple(crowded))


def mid_turn_compactions(trace: Trace) -> list[int]:
    """The steps of compactions that came between a call and the agent's next move."""
    steps: list[int] = []
    waiting: list[int] = []
    working = False
    for beat in trace.beats:
        if beat.kind == "compaction" and working:
            waiting.append(beat.step)
        elif beat.kind in AGENT_KINDS:
            steps += waiting
            waiting, working = [], beat.kind != "reply"
        elif beat.kind in ("prompt", "instruction", "command", "interruption") and not beat.queued:
            waiting, working = [], False
    return steps
