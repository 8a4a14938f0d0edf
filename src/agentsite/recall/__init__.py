"""Finds and reads past work without a site, for the terminal and for agents."""
