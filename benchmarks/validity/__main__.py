"""Measure false positives, power and coverage. Exits with 1 if a limit is broken."""

import sys

from joblib import Parallel, delayed
from tqdm import tqdm

from .. import results
from . import report
from .designs import scenarios, simulate
from .studies import STUDIES, run_study


def run_designs(designs, options, parallel):
    chosen = [each for each in scenarios() if each.design in designs]
    jobs = (delayed(simulate)(each, options.replications, options.seed) for each in chosen)
    fresh = [cell for found in tqdm(parallel(jobs), total=len(chosen)) for cell in found]
    kept = [c for c in results.read(options.output, "validity_cells") if c["design"] not in designs]
    cells = sorted(kept + fresh, key=lambda cell: -report.number(cell, "false_positives"))
    results.write(options.output, "validity_cells", cells, show=False)
    for name, rows in report.tables(cells).items():
        results.write(options.output, name, rows)
    judged = [cell for cell in cells if cell["remark"] != "known miss"]
    misses = [str(cell) for cell in judged if not report.keeps_its_limits(cell)]
    return misses + ["power kept"] * bool(report.power_kept(judged) < report.LEAST_POWER_KEPT)


def run_studies(names, options, parallel):
    jobs = (delayed(run_study)(name, options.replications, options.seed) for name in names)
    findings = [
        (name, each) for name, found in zip(names, parallel(jobs), strict=True) for each in found
    ]
    rows = [
        row for row in results.read(options.output, "validity_studies") if row["Part"] not in names
    ]
    rows += [
        {
            "Part": name,
            "Finding": each.what,
            "Measured": f"{each.value:.3f} ± {each.error:.3f}",
            "Limit": each.limit,
        }
        for name, each in findings
    ]
    rows.sort(key=lambda row: list(STUDIES).index(row["Part"]))
    results.write(options.output, "validity_studies", rows)
    return [each.what for _, each in findings if not each.holds]


def main():
    designs = list(dict.fromkeys(each.design for each in scenarios()))
    options = results.command_line(
        __doc__, [*designs, *STUDIES], replications=1000, seed=0, jobs=-1
    )
    parallel, misses = Parallel(options.jobs, return_as="generator"), []
    for run, names in ((run_designs, designs), (run_studies, STUDIES)):
        if chosen := [name for name in names if name in options.parts]:
            misses += run(chosen, options, parallel)
    return results.report(misses)


if __name__ == "__main__":
    sys.exit(main())
