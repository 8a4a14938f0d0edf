"""Roo Code, a fork of Cline that keeps its tasks in the same way."""

from agentsite.readers.cline.files import reader_for

READER = reader_for("roo", "Roo Code")
