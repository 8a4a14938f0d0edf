"""Signs that are worth a look. Most rest on English words, so they cost no points."""

import re

from agentsite.analysis.summary import Hint
from agentsite.analysis.titles import is_meaningful
from agentsite.analysis.trace import Trace

# Pasted logs and code follow what the user has to say.
_SEARCHED = 400
_FRUSTRATION = re.compile(
    r"!!!|\?\?\?|\b(?:wtf|come on|why won['’]?t|(?:doesn['’]?t|does not|didn['’]?t) work"
    r"|still (?:broken|failing|fails|not working)|same error|you broke"
    r"|idiot|stupid|annoying|fuck\w*)\b"
)
_CODE_TASK = re.compile(r"\b(?:implement|fix|debug|refactor|update|change|add|remove|rewrite)\b")
_SPECIFIC = re.compile(
    r"[/`#@\n\d]|\w[._]\w|\b(?:must|never|only|keep|should|so that|when|tests?)\b"
)
_VAGUE_WORDS = 8


def find_hints(trace: Trace, edit_steps: list[int]) -> list[Hint]:
    frustrated, repeated, vague = [], [], []
    seen: set[int] = set()
    for number, beat in enumerate(b for b in trace.of_kind("prompt") if not b.abandoned):
        whole = trace.text(beat)
        text = whole[:_SEARCHED].partition("```")[0].lower()
        if number and _FRUSTRATION.search(text):
            frustrated.append(beat.step)
        words = text.split()
        if len(words) >= 4 and is_meaningful(text):
            if (key := hash((*words, whole[_SEARCHED:]))) in seen:
                repeated.append(beat.step)
            seen.add(key)
        short = len(words) <= _VAGUE_WORDS and len(text) == len(whole)
        if not number and short and _CODE_TASK.search(text) and not _SPECIFIC.search(text):
            vague.append(beat.step)
    commands = [call.step for call in trace.calls if call.tool == "shell"]
    unchecked = edit_steps[-1:] if edit_steps and edit_steps[-1] > max(commands, default=-1) else []
    found = {
        "frustration": frustrated,
        "repeated_prompts": repeated,
        "vague_start": vague,
        # A subagent's parent usually does the checking.
        "unchecked_edits": [] if trace.session.parent else unchecked,
    }
    return [Hint(kind, steps) for kind, steps in found.items() if steps]
