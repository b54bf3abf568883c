"""Time the package against its peers, and as its input grows. Exits with 1 if a limit is broken."""

import sys

from .. import results
from . import (
    decisions,
    explaining,
    leaderboards,
    overheads,
    peers,
    questions,
    report,
    scaling,
    searching,
)
from .measure import machine

PARTS = {
    "peers": peers.run,
    "decisions": decisions.run,
    "explaining": explaining.run,
    "leaderboards": leaderboards.run,
    "searching": searching.run,
    "questions": questions.run,
    "scaling": scaling.run,
    "axes": scaling.other_axes,
    "overheads": overheads.run,
    "report": report.run,
}


def main():
    options = results.command_line(__doc__, list(PARTS))
    results.write(options.output, "speed_machine", machine())
    misses = []
    for part in options.parts:
        found = list(PARTS[part]())
        results.write(options.output, f"speed_{part}", [row for row, _ in found])
        misses += [row for row, holds in found if not holds]
    return results.report(misses)


if __name__ == "__main__":
    sys.exit(main())
