"""Try other constants for the sharp rule on the stored runs, in seconds.

    python -m benchmarks.validity.trial "30 hold-outs" 1.4 1

The two numbers are the a and the c of the sharp rule, for differences.
"""

import sys

import numpy as np
from tabulate import tabulate

from sklearn_evalkit.inference._effects import Variances
from sklearn_evalkit.inference._resampled_rules import Sharpness, sharp_spread
from sklearn_evalkit.inference._spread import Spread

from .pairs import judged
from .runs import stored_runs


def margins(answer, constants):
    once, lasting = Spread(answer.once, None), Spread(answer.lasting, answer.lasting_df)
    noise = Spread(answer.split_noise, answer.split_df)
    spread = sharp_spread(Variances(once, lasting, None), noise, constants)
    return Spread(spread.variance + answer.class_shares, spread.df).margin(0.95)


def main(design, *constants):
    rows, constants = [], Sharpness(*map(float, constants))
    for setting, answers in stored_runs():
        for (metric, asked), answer in answers.items():
            is_difference = asked == "equal" or " - " in asked
            if setting.design == design and is_difference and np.isfinite(answer.once).all():
                margin = margins(answer, constants)
                figures = judged(
                    answer.estimate, answer.estimate - margin, answer.estimate + margin
                )
                rows.append({"setting": setting, "metric": metric, "models": asked} | figures)
    rows.sort(key=lambda row: -row["misses"])
    print(tabulate(rows[:10], headers="keys"))
    for key, average in (("misses", np.mean), ("width", np.median), ("power", np.mean)):
        print(f"{average.__name__} {key}: {average([row[key] for row in rows]):.3f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
