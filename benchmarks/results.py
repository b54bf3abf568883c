"""The benchmarks' command line, and their figures: CSV files that the manual shows as they are."""

import argparse
import csv
from pathlib import Path

from tabulate import tabulate

RESULTS = Path(__file__).parents[1] / "doc" / "results"


def command_line(description, parts, **defaults):
    """The parts to run, the output folder, and a number or a path for each of ``defaults``."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("parts", nargs="*", default=parts, help=f"any of {parts}; by default all")
    parser.add_argument("--output", type=Path, default=RESULTS)
    for name, default in defaults.items():
        kind = Path if default is None else int
        parser.add_argument(f"--{name}", type=kind, default=default, help=f"by default {default}")
    options = parser.parse_args()
    if not set(options.parts) <= set(parts):
        parser.error(f"the parts are {parts}")
    return options


def report(misses):
    """Print what broke its limit, and return the exit status."""
    for miss in misses:
        print(f"Past its limit: {miss}")
    return int(bool(misses))


def read(folder, name):
    path = folder / f"{name}.csv"
    if not path.exists():
        return []
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def write(folder, name, rows, *, show=True):
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / f"{name}.csv").open("w", newline="", encoding="utf-8") as file:
        columns = list(dict.fromkeys(key for row in rows for key in row))
        writer = csv.DictWriter(file, columns, lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
    if show:
        print(tabulate(rows, headers="keys", disable_numparse=True), end="\n\n", flush=True)
