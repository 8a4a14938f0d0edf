"""The durable copy of every session's original records. docs/archive.md gives the format."""
