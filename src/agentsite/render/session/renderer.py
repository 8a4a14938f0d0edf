"""Writes the pages of a family of sessions."""

from collections.abc import Sequence

from agentsite.analysis import wording
from agentsite.analysis.measure import Analyst
from agentsite.analysis.summary import Summary
from agentsite.analysis.text import plain_text
from agentsite.model import Prompt, Reply, Session
from agentsite.output.chunks import write_chunk
from agentsite.output.writer import Writer
from agentsite.render.markdown import is_web_address
from agentsite.render.projects import project_page
from agentsite.render.session.relatives import Relatives
from agentsite.render.session.resume import resume_command
from agentsite.render.session.transcript import Transcript, TranscriptWriter
from agentsite.render.theme import Theme

# A longer side list goes on in the chunk `<key>-lists`.
LIST_LENGTH = 60
_EXCERPT_LENGTH = 420
# With fewer steps, the request and the answer are on the first screen anyway.
_STEPS_WORTH_A_GIST = 7


class SessionRenderer:
    """Make one for each process."""

    def __init__(self, theme: Theme, analyst: Analyst) -> None:
        self._theme = theme
        self._analyst = analyst

    def render(
        self, family: Sequence[Session], summaries: Sequence[Summary], writer: Writer
    ) -> None:
        """Parents must come before their subagents."""
        relatives = Relatives(family, summaries, self._analyst)
        has_diagram = False
        for session, summary in zip(family, summaries, strict=True):
            transcript = TranscriptWriter(session, summary, relatives, self._theme, writer).write()
            self._write_page(session, summary, transcript, relatives, writer)
            has_diagram = has_diagram or transcript.has_diagram
            if relatives.summary(session.parent):
                # Its parent's page shows it in place.
                embedded = {
                    "segments": list(map(str, transcript.segments)),
                    "index": transcript.index,
                }
                write_chunk(writer, f"{session.key}-h0", embedded)
        if has_diagram:
            self._theme.assets.write_library("mermaid", writer)

    def _write_page(
        self,
        session: Session,
        summary: Summary,
        transcript: Transcript,
        relatives: Relatives,
        writer: Writer,
    ) -> None:
        changed = [file for file in summary.files if file.edit_steps]
        subagents = relatives.subagents(session.key)
        lists: dict[str, Sequence[object]] = {
            "outline": transcript.outline.entries,
            "files": changed,
            "commits": summary.commits,
            "subagents": subagents,
        }
        self._write_long_lists(session.key, lists, writer)
        has_gist = summary.steps >= _STEPS_WORTH_A_GIST
        self._theme.write_page(
            writer,
            "session",
            summary.page,
            session=session,
            summary=summary,
            transcript=transcript,
            lists=lists,
            list_length=LIST_LENGTH,
            added=sum(file.added for file in changed),
            removed=sum(file.removed for file in changed),
            request=_excerpt(session, summary.request_step, summary.request) if has_gist else "",
            answer=_excerpt(session, summary.answer_step, summary.answer) if has_gist else "",
            parent=relatives.summary(session.parent),
            spawned_at=relatives.spawned_at.get(session.key),
            fork_source=relatives.summary(session.forked_from),
            forks=relatives.forks(session.key),
            project_page=project_page(summary.project),
            pull_requests=[url for url in summary.pull_requests if is_web_address(url)],
            resume=resume_command(session),
            wording=wording,
        )

    def _write_long_lists(
        self, key: str, lists: dict[str, Sequence[object]], writer: Writer
    ) -> None:
        longer = {name: items for name, items in lists.items() if len(items) > LIST_LENGTH}
        if not longer:
            return
        macros = self._theme.macros("session/lists.html")
        with self._theme.reporting_template_errors():
            rest = {name: str(getattr(macros, name)(longer[name][LIST_LENGTH:])) for name in longer}
        write_chunk(writer, f"{key}-lists", rest)


def _excerpt(session: Session, index: int | None, shorter: str) -> str:
    step = None if index is None else session.steps[index]
    return plain_text(step.text, _EXCERPT_LENGTH) if isinstance(step, Prompt | Reply) else shorter
