"""Finds, captures and reads each agent's logs. Nothing outside this package knows an agent."""

import importlib
import pkgutil
from functools import cache

from agentsite.readers.common.reader import Reader


@cache
def all_readers() -> dict[str, Reader]:
    """The `READER` of every module here but `common`, by id."""
    names = sorted(module.name for module in pkgutil.iter_modules(__path__))
    modules = (importlib.import_module(f"{__name__}.{name}") for name in names if name != "common")
    return {module.READER.id: module.READER for module in modules}
