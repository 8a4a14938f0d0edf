"""Kilo Code's extension before spring 2026, which was a fork of Roo Code."""

from agentsite.readers.cline.files import reader_for

READER = reader_for("kilo-legacy", "Kilo Code (legacy)")
