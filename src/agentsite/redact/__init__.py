"""Masks secrets and home folders in the model, before anything else sees it."""

from agentsite.redact.redactor import Redactor

__all__ = ["Redactor"]
