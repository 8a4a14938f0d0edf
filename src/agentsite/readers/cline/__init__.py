"""Cline: the editor extension's task folders, and the sessions of its CLI.

Checked in January 2027 against its CLI 3.0, its source and Roo Code's, and published tasks.
"""

from agentsite.readers.cline.files import reader_for

READER = reader_for("cline", "Cline")
