"""Facts computed from redacted sessions: usage, cost, timing, health and files touched."""
