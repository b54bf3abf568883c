"""Every constant that was tuned by simulation, and not derived.

``python -m benchmarks.validity.constants`` takes each away in turn, to see a limit of the study
break. Budgets and tolerances for rounding stand beside their code.
"""

#: On random splits, a tested row also trains the other fits. This many times U allows for that.
TEST_ROWS = 1.8
#: The weight of V - U: the part of a row's influence that changes with the fit.
CHANGING = 0.45
#: The weights of the two estimates of what the threshold adds: from the class shares, and from how
#: the fits differ in the rows that they flag. The second is at most so many times V.
CLASS_SHARES, FLAGS, MOST_FOR_FLAGS = 2.4, 1.4, 3.0
#: Few splits cannot show that the fits agree, so this much of its standard error is added to H.
DOUBT_OF_FLAGS = 0.2
#: The scale, in log-odds, on which labels are smoothed to find how fast they change.
SMOOTHING = 0.25
#: Without probabilities, a fit's log-odds are taken to spread by at least so many standard errors
#: of the class shares.
LEAST_SPREAD = 3.0
#: A pooled ranking that the fits' class shares move by more than this has no value.
MOST_STRATIFICATION_BIAS = 0.2
#: A small subgroup is little of what trains the fits, and needs only this much of that factor.
IN_A_SMALL_SUBGROUP = 0.7
#: A permutation's effect also rests on the fit's own coefficient for that column, which varies from
#: sample to sample. So its variance is multiplied by this.
OWN_COEFFICIENT = 2.0

#: Blocks in time share their past training rows, so they vary less than independent ones would.
SHARED_PAST = 1.5
#: The autocorrelation that is allowed for, at most.
MOST_AUTOCORRELATION = 0.9
#: The variance between R training runs is taken to be 1 + this / (R - 1) times what they show, for
#: the degrees of freedom only. Two runs often agree by chance.
FEW_RUNS = 4.0

#: How much of one more cluster like the largest is supposed on each side, for the skew.
EXTRA_CLUSTER = 0.5
#: A whole cluster's worst case counts half once so many rows differ from the rest of their cluster.
ROWS_THAT_DIFFER = 20.0
#: The worst case of a real-valued score counts half once so many clusters have varied.
CLUSTERS_THAT_VARY = 3.0
#: A known bias extends its side of an interval by up to this many times itself.
TIMES_THE_BIAS = 2.0

#: A segment's second condition must add this much to its squared statistic, to be put first.
PRICE_OF_A_CONDITION = 6.0
#: Influence values are measured from a pilot's own estimates, which their fourth moments do not
#: show. So the degrees of freedom of its variance are divided by this.
PILOT_DF = 3.0
