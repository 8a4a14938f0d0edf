"""Cline: the editor extension's task folders, and the sessions of its CLI.

Checked in January 2027 against Cline's messages contract, its response texts and published tasks.
"""

from agentsite.readers.cline.files import reader_for

READER = reader_for("cline", "Cline")
