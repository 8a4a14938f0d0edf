"""English for what a Summary names by key. Each string is also its key in the translations.

A pair is the singular and the plural, for `tn(one, many, n)`.
"""

from agentsite.analysis.summary import Confidence, Outcome

OUTCOMES: dict[Outcome, str] = {
    "completed": "Completed",
    "interrupted": "Interrupted",
    "abandoned": "Abandoned",
    "errored": "Errored",
    "unknown": "Unknown",
}

CONFIDENCES: dict[Confidence, str] = {
    "low": "low confidence",
    "medium": "medium confidence",
    "high": "high confidence",
}

REASONS = {
    "excerpt": "This is only part of the session, so it is not judged.",
    "answered": "The agent finished its turn with an answer.",
    "answered_after_failure": "The agent answered, but its last call had failed.",
    "finished": "The agent finished its turn without a closing message.",
    "interrupted": "The user stopped the agent, and the session went no further.",
    "declined": "A call was declined, and the session went no further.",
    "prompt_unanswered": "The last prompt was never answered.",
    "question_unanswered": "The agent was left waiting for the user's decision.",
    "mid_call": "The log ends during a call: the agent crashed, or was closed while it waited.",
    "mid_turn": "The log ends in the middle of a turn.",
    "api_error": "The session ended on an API error.",
    "cut_short": "The model's last answer was cut short.",
    "no_answer": "The last turn ended with nothing from the model.",
    "final_failures": "The last calls all failed.",
    "gave_up": "The agent said that it could not do what was asked.",
    "running": "The session may still be running.",
    "truncated": "The end of the log is incomplete.",
    "empty": "There is no conversation to judge.",
}

PENALTIES = {
    "outcome_errored": ("Ended in an error", "Ended in an error"),
    "outcome_abandoned": ("Left unfinished", "Left unfinished"),
    "retry_loop": (
        "{n} call repeated a failure with nothing changed",
        "{n} calls repeated a failure with nothing changed",
    ),
    "failure_streak": ("{n} call failed in a streak", "{n} calls failed in a streak"),
    "tool_failures": (
        "{n} call failed and was not retried with success",
        "{n} calls failed and were not retried with success",
    ),
    "recovered_failures": ("{n} call failed, then worked", "{n} calls failed, then worked"),
    "redirections": ("The user stopped and redirected the agent {n} times",) * 2,
    "edit_churn": (
        "{n} file was reworked again and again",
        "{n} files were reworked again and again",
    ),
    "mid_task_compactions": (
        "The context was compacted in the middle of a turn",
        "The context was compacted {n} times in the middle of a turn",
    ),
    "context_pressure": (
        "The context was nearly full for {n} request",
        "The context was nearly full for {n} requests",
    ),
}

# Their headings in a chart.
PENALTY_NAMES = {
    "outcome_errored": "Ended in an error",
    "outcome_abandoned": "Left unfinished",
    "retry_loop": "Repeated a failure unchanged",
    "failure_streak": "Failures in a streak",
    "tool_failures": "Failures never put right",
    "recovered_failures": "Failures put right",
    "redirections": "Stopped and redirected",
    "edit_churn": "Files reworked again and again",
    "mid_task_compactions": "Compacted in mid-turn",
    "context_pressure": "Context nearly full",
}

HINTS = {
    "frustration": ("{n} prompt sounds frustrated", "{n} prompts sound frustrated"),
    "repeated_prompts": ("{n} prompt repeats an earlier one", "{n} prompts repeat earlier ones"),
    "vague_start": ("The first prompt names no file or condition",) * 2,
    "unchecked_edits": ("No command was run after the last edit",) * 2,
}

BASES = {
    "outcome": "how it ended",
    "tools": "tool results",
    "edits": "file edits",
    "context": "context size",
}
