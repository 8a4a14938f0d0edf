"""The markup of a project's instruction files, skills and rules, and of the agents' global ones."""

from markupsafe import Markup

from agentsite.analysis.text import shorten
from agentsite.guidance.model import Guidance, GuideFile
from agentsite.render.markdown import render_markdown
from agentsite.render.theme import Theme

_DESCRIPTION_LENGTH = 240


class GuidanceLists:
    def __init__(self, theme: Theme, guidance: Guidance) -> None:
        self._theme = theme
        self._guidance = guidance
        # Many pages show these, so they are made once.
        self.global_lists = {
            label: self._list(files) for label, files in guidance.global_files.items()
        }

    def of_project(self, name: str | None) -> Markup:
        return self._list(self._guidance.projects.get(name or "", []))

    def beside_project(self, name: str | None) -> dict[str, Markup]:
        """The global lists of the agents that worked on it."""
        agents = self._guidance.agents.get(name or "", [])
        return {label: markup for label, markup in self.global_lists.items() if label in agents}

    def _list(self, files: list[GuideFile]) -> Markup:
        if not files:
            return Markup()
        documents = [
            (file, render_markdown(file.text) if file.kind in ("instructions", "memory") else None)
            for file in files
            if file.kind != "skills"
        ]
        order = ("instructions", "memory", "rules", "settings")
        documents.sort(key=lambda pair: order.index(pair[0].kind))
        skills = [
            (file, shorten(file.text, _DESCRIPTION_LENGTH))
            for file in files
            if file.kind == "skills"
        ]
        with self._theme.reporting_template_errors():
            return Markup(self._theme.macros("partials/guidance.html").files(documents, skills))
