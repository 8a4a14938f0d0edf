"""Failures that the user can act on."""


class AgentsiteError(Exception):
    """An expected failure. The command line prints its message without a traceback."""


class DamagedStreamError(OSError):
    """Compressed data stops making sense. What was read before this point is good."""
