"""What every reader produces and everything else consumes, the same for all agents.

Times are seconds since the epoch. What a log does not record is `None`, never zero.
"""

from agentsite.model.session import Detail, Ending, Excerpt, Problem, Request, Session, session_key
from agentsite.model.step_list import Spool, StepList
from agentsite.model.steps import (
    Attachment,
    Event,
    EventKind,
    FileEdit,
    Prompt,
    Question,
    Reply,
    Status,
    Step,
    Thinking,
    Todo,
    ToolCall,
    ToolKind,
)

__all__ = [
    "Attachment",
    "Detail",
    "Ending",
    "Event",
    "EventKind",
    "Excerpt",
    "FileEdit",
    "Problem",
    "Prompt",
    "Question",
    "Reply",
    "Request",
    "Session",
    "Spool",
    "Status",
    "Step",
    "StepList",
    "Thinking",
    "Todo",
    "ToolCall",
    "ToolKind",
    "session_key",
]
