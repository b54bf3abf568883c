"""Measure false positives, coverage, width and power. Exits with 1 if a limit is broken."""

import sys

from joblib import Parallel, delayed
from tqdm import tqdm

from .. import results
from . import pair_report, real_report, report, summary
from .designs import scenarios
from .pairs import contests
from .real_tables import real_tables
from .runs import simulate
from .studies import STUDIES, run_study


def fresh_and_kept(name, settings, designs, options, parallel):
    """The cells of the chosen designs, run anew, beside the stored cells of the others."""
    chosen = [each for each in settings if each.design in designs]
    jobs = (
        delayed(simulate)(each, options.replications, options.seed, options.store)
        for each in chosen
    )
    fresh = [cell for cells in tqdm(parallel(jobs), total=len(chosen)) for cell in cells]
    kept = [cell for cell in results.read(options.output, name) if cell["design"] not in designs]
    return kept + fresh


def publish(name, cells, reporter, options):
    results.write(options.output, name, cells, show=False)
    for table, rows in reporter.tables(cells).items():
        results.write(options.output, table, rows)
    return reporter.misses(cells)


def run_twins(designs, options, parallel):
    cells = fresh_and_kept("validity_cells", scenarios(), designs, options, parallel)
    cells.sort(key=lambda cell: -report.number(cell, "false_positives"))
    return publish("validity_cells", cells, report, options)


def run_pairs(parts, options, parallel):
    designs = [part.removeprefix("pairs: ") for part in parts]
    cells = fresh_and_kept("validity_pair_cells", contests(), designs, options, parallel)
    return publish("validity_pair_cells", cells, pair_report, options)


def run_real_tables(_, options, parallel):
    cells = fresh_and_kept(
        "validity_real_cells", real_tables(), ["30 hold-outs"], options, parallel
    )
    return publish("validity_real_cells", cells, real_report, options)


def run_studies(names, options, parallel):
    jobs = (delayed(run_study)(name, options.replications, options.seed) for name in names)
    misses = []
    for name, findings in zip(names, parallel(jobs), strict=True):
        rows = [
            {
                "Finding": each.what,
                "Measured": f"{each.value:.3f} ± {each.error:.3f}",
                "Limit": each.limit,
                "Width": report.text(each.width, 2),
            }
            for each in findings
        ]
        results.write(options.output, f"study_{name}", rows)
        misses += [each.what for each in findings if not each.holds]
    return misses


def main():
    parts = {
        run_real_tables: ["real tables"],
        run_twins: list(dict.fromkeys(each.design for each in scenarios())),
        run_pairs: list(dict.fromkeys(f"pairs: {each.design}" for each in contests())),
        run_studies: list(STUDIES),
    }
    every_part = [name for names in parts.values() for name in names]
    options = results.command_line(
        __doc__, every_part, replications=200, seed=0, jobs=-1, store=None
    )
    parallel, misses = Parallel(options.jobs, return_as="generator", batch_size=1), []
    for run, names in parts.items():
        if chosen := [name for name in names if name in options.parts]:
            misses += run(chosen, options, parallel)
    results.write(options.output, "validity_summary", summary.rows(options.output), show=False)
    return results.report(misses)


if __name__ == "__main__":
    sys.exit(main())
