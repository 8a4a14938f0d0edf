"""Kilo's CLI and, since spring 2026, its extension: a fork of OpenCode with the same formats.

Checked in January 2027 against release 7.7.
"""

from agentsite.readers.opencode.files import reader_for

READER = reader_for("kilo", "Kilo")
