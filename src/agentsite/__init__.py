"""A static site generator for coding-agent logs."""

__version__ = "0.1.0"
