"""Failures that the user can act on."""


class AgentsiteError(Exception):
    """An expected failure. The command line prints its message without a traceback."""
