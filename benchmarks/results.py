"""Where the benchmarks keep their figures: CSV files that the manual shows as they are."""

import csv
from pathlib import Path

from tabulate import tabulate

RESULTS = Path(__file__).parents[1] / "doc" / "results"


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
