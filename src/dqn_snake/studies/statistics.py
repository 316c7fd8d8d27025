"""Intervals over seeds. A run is one sample, however many games it was judged on."""

import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import stats

CONFIDENCE = 0.95
MIN_SEEDS = 3  # fewer say too little about the spread for any interval


class Estimate(NamedTuple):
    """A mean with its interval, which is NaN below MIN_SEEDS."""

    mean: float
    low: float = np.nan
    high: float = np.nan

    @property
    def has_interval(self) -> bool:
        return not np.isnan(self.low)

    @property
    def excludes_zero(self) -> bool:
        return self.low > 0 or self.high < 0


def bootstrap_mean(values: Sequence[float]) -> Estimate:
    """The mean, with Hesterberg's expanded percentile bootstrap interval.

    With five seeds a plain 95% percentile interval misses the truth about one time in six. The
    expanded one reads its percentiles further out, by as much as Student's t is wider than normal.
    """
    count, mean = len(values), float(np.mean(values))
    if count < MIN_SEEDS:
        return Estimate(mean)
    reach = np.sqrt(count / (count - 1)) * stats.t.ppf((1 + CONFIDENCE) / 2, count - 1)
    low, high = stats.bootstrap(
        (np.sort(values),),
        np.mean,
        confidence_level=1 - 2 * stats.norm.sf(reach),
        method="percentile",
        rng=np.random.default_rng(0),
    ).confidence_interval
    return Estimate(mean, min(float(low), mean), max(float(high), mean))


def difference(values: Sequence[float], baseline: Sequence[float], comparisons: int) -> Estimate:
    """How far the mean lies above the baseline's, with Welch's interval.

    Bonferroni's correction widens it, so that all the `comparisons` hold together: otherwise a
    study of many equal variants would be likely to crown one.
    """
    gap = float(np.mean(values) - np.mean(baseline))
    if min(len(values), len(baseline)) < MIN_SEEDS:
        return Estimate(gap)
    if np.ptp(values) == np.ptp(baseline) == 0:
        return Estimate(gap, gap, gap)
    with warnings.catch_warnings():
        # One side is often the same on every seed, as when it wins every game.
        warnings.filterwarnings("ignore", "Precision loss", RuntimeWarning)
        welch = stats.ttest_ind(values, baseline, equal_var=False)
    low, high = welch.confidence_interval(1 - (1 - CONFIDENCE) / comparisons)
    return Estimate(gap, float(low), float(high))
