"""Printing to the terminal. Text from agents and files is escaped, so that it cannot control the terminal."""

import sys
from collections.abc import Iterable, Sequence


def printable(text: str) -> str:
    """Return the text on one line, with its control characters spelt out."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in " ".join(text.split()))


def complain(message: str) -> None:
    """Print a message to stderr, on one line."""
    print(printable(message), file=sys.stderr)


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print aligned columns, with a dash for None. This is plain text, since Rich takes a millisecond a row."""
    lines = [columns]
    for row in rows:
        lines.append(["-" if cell is None else printable(str(cell)) for cell in row])
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    for line in lines:
        print("   ".join(map(str.ljust, line, widths)).rstrip())
