"""The folders that ship beside the code: themes and examples."""

from pathlib import Path

PACKAGE = Path(__file__).parent


def shipped(name: str) -> Path:
    """A top-level folder of the project, whether run from a wheel or from a checkout."""
    in_wheel = PACKAGE / name
    return in_wheel if in_wheel.is_dir() else PACKAGE.parent.parent / name
