"""A session's page, with the chunks and media that it loads."""

from agentsite.render.session.renderer import SessionRenderer

__all__ = ["SessionRenderer"]
