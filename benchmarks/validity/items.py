"""Scores of items: repeated samples, topics, ratings and long tails."""

from functools import partial

import numpy as np
import pandas as pd
from scipy.special import ndtr

import sklearn_evalkit as ek

from .findings import (
    LEAST_COVERAGE,
    LEAST_COVERAGE_HEAVY_TAILS,
    coverage,
    interval_of,
    mean_of,
    worse_limit,
)


def _of_samples(samples, topic=None, **options):
    """``samples`` holds each model's items and their scores."""
    frames = [
        pd.DataFrame({"model": name, "item": item, "score": score})
        for name, (item, score) in zip("ab", samples, strict=True)
    ]
    frame = pd.concat(frames)
    groups = None if topic is None else topic[frame["item"]]
    return ek.Evaluation.from_scores(frame, groups=groups, **options)


def _graded(rng, chances, fewest, most, topic=None):
    samples = []
    for chance in chances:
        item = np.repeat(np.arange(len(chance)), rng.integers(fewest, most + 1, len(chance)))
        samples.append((item, rng.random(len(item)) < chance[item]))
    return _of_samples(samples, topic)


def _questions(rng, n, shape, fewest, most):
    chance = rng.beta(*shape, n)
    return _graded(rng, (chance, 0.9 * chance), fewest, most)


def _topics(rng, n_topics):
    """Topics differ in size, in how hard they are, and in which model they suit."""
    topic = np.repeat(np.arange(n_topics), rng.integers(2, 19, n_topics))
    ease = rng.standard_normal(n_topics)[topic] + rng.standard_normal(len(topic))
    chances = ndtr(ease + rng.standard_normal((2, n_topics))[:, topic] + [[1], [0.5]])
    return _graded(rng, chances, 1, 3, topic)


def _ratings(rng, n):
    ratings = 1 + rng.binomial(4, [[0.95], [0.9]], (2, n))
    return _of_samples([(np.arange(n), each) for each in ratings], bounds=(1, 5))


def _latencies(rng, n):
    seconds = rng.lognormal(0, 0.7, n) * rng.lognormal(0, 0.7, (2, n)) * [[1], [1.2]]
    return _of_samples([(np.arange(n), each) for each in seconds], greater_is_better=False)


def items(replications, rng):
    def judged(what, draw, truths, least=LEAST_COVERAGE):
        evaluations = [draw() for _ in range(replications)]
        scores = [ek.summarize(ev, "score")[0] for ev in evaluations]
        gaps = [ek.compare(ev, "score")[0] for ev in evaluations]
        limits = np.array([interval_of(row) for row in scores])
        findings.append(coverage(what, limits, truths[0], least))
        what = "A limit of its difference from a weaker model errs"
        findings.append(worse_limit(what, gaps, truths[0] - truths[1]))
        return limits[:, 1] - limits[:, 0]

    findings = []
    for samples, ideal in ((1, 0.198), (2, 0.154), (5, 0.119)):
        draw = partial(_questions, rng, 100, (2, 2), samples, samples)
        widths = judged(f"100 questions of Beta(2, 2), {samples} a question", draw, (0.5, 0.45))
        findings.append(mean_of(f"Its width over {ideal}", widths / ideal, least=0.9, most=1.1))
    for n in (10, 30, 100):
        draw = partial(_questions, rng, n, (1.9, 0.1), 1, 8)
        judged(f"{n} questions of mean 0.95, 1 to 8 samples each", draw, (0.95, 0.855))
        judged(f"{n} ratings of 1 to 5, mean 4.8", partial(_ratings, rng, n), (4.8, 4.6))
        truths = -np.exp(0.49) * np.array([1, 1.2])
        draw = partial(_latencies, rng, n)
        judged(f"{n} lognormal latencies", draw, truths, LEAST_COVERAGE_HEAVY_TAILS)
    for n_topics in (5, 10, 30):
        judged(f"{n_topics} topics", partial(_topics, rng, n_topics), ndtr(np.array([0.5, 0.25])))
    return findings
