"""OpenCode: a SQLite database, the store of JSON files that came before it, and exports.

The format is defined in anomalyco/opencode (`packages/opencode/src/session`). Checked in January
2027 against published exports of release 1.14, and against release 1.19.
"""

from agentsite.readers.opencode.files import reader_for

READER = reader_for("opencode", "OpenCode")
