"""Says what a session was about."""

import re

from agentsite.analysis.text import plain_text, shorten
from agentsite.analysis.trace import AGENT_KINDS, Beat, Trace

TITLE_LENGTH = 90
UNTITLED = "Untitled session"

_FILLER = frozenset(
    ("a", "again", "ahead", "all", "and", "are", "can", "carry", "continue", "cool", "do", "done",
     "fine", "from", "go", "going", "good", "great", "hello", "hey", "hi", "is", "it", "keep",
     "left", "let's", "lets", "looks", "n", "no", "now", "off", "ok", "okay", "on", "please",
     "proceed", "resume", "sounds", "sure", "thank", "thanks", "that", "the", "there", "this",
     "try", "where", "y", "yeah", "yep", "yes", "you")
)  # fmt: skip
# A Chinese, Japanese or Korean word is about two characters.
_WORD = re.compile(r"[\u2e80-\ud7af]{1,2}|[^\W\u2e80-\ud7af]+(?:'\w+)?")
# A line that only introduces the real request, such as "Implement the following plan:".
_LEAD_IN = re.compile(r"[^\n]{0,40}:\s*\n\s*#{1,3} +(?:Plan: )?([^\n]{12,})")
_TAG = re.compile(r"</?[a-z][a-z0-9]*[_-][\w-]+(?: [^<>\n]*)?>")
_IMAGE = re.compile(r"\[Image[ :#][^\]\n]*\]")


def is_meaningful(text: str) -> bool:
    """Whether a prompt says what is wanted, as "ls", "hi" and "yes, go ahead" do not."""
    words = _WORD.findall(_IMAGE.sub("", text[:200]).lower())
    telling = [word for word in words if word not in _FILLER]
    return len(words) >= 2 and sum(map(len, telling)) >= (5 if text.isascii() else 3)


def asked(text: str, limit: int) -> str:
    """The start of a prompt as plain text, without the tags and placeholders around it."""
    return plain_text(_IMAGE.sub("", _TAG.sub(" ", text[: limit * 8])), limit)


def request_beat(trace: Trace) -> Beat | None:
    """The first meaningful prompt, or failing that whatever started the work."""
    prompts = trace.of_kind("prompt", "instruction")
    prompts.sort(key=lambda beat: beat.abandoned)
    meaningful = next((beat for beat in prompts if is_meaningful(trace.text(beat))), None)
    return meaningful or _working_command(trace) or next(iter(prompts), None)


def _working_command(trace: Trace) -> Beat | None:
    """The first slash command or message that set the agent to work, as `/clear` does not."""
    latest = None
    for beat in trace.beats:
        if beat.kind in ("command", "agent_message"):
            latest = beat
        elif beat.kind in ("prompt", "instruction"):
            latest = None
        elif latest and beat.kind in AGENT_KINDS:
            return latest
    return None


def make_title(trace: Trace, request: Beat | None, assignment: str) -> str:
    """`assignment` is how the call that started a subagent described its task."""
    session = trace.session
    if title := shorten(assignment, TITLE_LENGTH) or asked(session.name or "", TITLE_LENGTH):
        return title
    text = trace.text(request) if request else ""
    if request and (request.kind == "command" or is_meaningful(text)):
        return _headline(text) or UNTITLED
    if session.role:
        return shorten(session.role, TITLE_LENGTH)
    # Nothing says what was wanted, so show what came of it.
    opening = request or next(iter(trace.of_kind("command", "shell")), None)
    parts = [trace.text(beat) for beat in (opening, *trace.of_kind("reply")[:1]) if beat]
    if len(parts) < 2 and request:
        parts.append(session.project or session.agent_label)
    parts = [asked(part, TITLE_LENGTH) for part in parts]
    return shorten(" — ".join(filter(None, parts)), TITLE_LENGTH) or UNTITLED


def _headline(text: str) -> str:
    text = text.lstrip()[: TITLE_LENGTH * 8]
    if lead_in := _LEAD_IN.match(text):
        return asked(lead_in[1], TITLE_LENGTH)
    first_line = asked(text.partition("\n")[0], TITLE_LENGTH)
    complete = len(first_line) >= 20 and not first_line.endswith((":", ","))
    return first_line if complete else asked(text, TITLE_LENGTH)
