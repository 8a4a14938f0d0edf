"""Prints rows in aligned columns."""

import shutil
import sys
from collections.abc import Sequence

import click
import wcwidth

from agentsite.cli.terminal import plain

_NARROWEST_CUT = 24


def print_table(
    header: Sequence[str],
    rows: Sequence[Sequence[str]],
    numeric: Sequence[int] = (),
    first_width: int | None = None,
) -> None:
    """`numeric` columns are aligned right. On a terminal, the last column is cut to fit.

    A first cell that is wider than `first_width` shifts only its own row.
    """
    table = [[plain(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(wcwidth.width, column)) for column in zip(*table, strict=True)]
    widths[0] = min(widths[0], first_width or widths[0])
    if sys.stdout.isatty() and len(header) - 1 not in numeric:
        taken = sum(width + 2 for width in widths[:-1])
        room = max(shutil.get_terminal_size().columns - taken, _NARROWEST_CUT)
        for row in table:
            if wcwidth.width(row[-1]) > room:
                row[-1] = f"{wcwidth.clip(row[-1], 0, room - 1)}…"
    pads = [wcwidth.rjust if column in numeric else wcwidth.ljust for column in range(len(header))]
    lines = (
        "  ".join(pad(cell, width) for pad, cell, width in zip(pads, row, widths, strict=True))
        for row in table
    )
    click.echo("\n".join(line.rstrip() for line in lines))
