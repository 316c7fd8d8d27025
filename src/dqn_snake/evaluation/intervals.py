"""95% intervals over games. SciPy's statistics take a second to import, so that is put off."""

import math
from collections.abc import Sequence

Interval = tuple[float, float]


def student_interval(counts: Sequence[int], highest: float = math.inf) -> Interval | None:
    """For the mean of counts, which lie from 0 to `highest`. It needs two of them."""
    if len(counts) < 2:
        return None
    if min(counts) == max(counts):
        return float(counts[0]), float(counts[0])
    from scipy import stats

    low, high = stats.ttest_1samp(counts, 0).confidence_interval()
    return float(max(low, 0)), float(min(high, highest))


def wilson_interval(successes: int, trials: int) -> Interval:
    """For a rate. It stays sensible at 0% and 100%."""
    from scipy import stats

    low, high = stats.binomtest(successes, trials).proportion_ci(method="wilson")
    return float(low), float(high)
