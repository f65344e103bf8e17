"""Making one ranking out of several whose scores are on different scales."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from quarry.model import PassageKey, Ranking

RANK_OFFSET = 60

Shares = dict[PassageKey, float]


def _by_rank(ranking: Ranking) -> Shares:
    """Reciprocal rank fusion, which heeds only the order."""
    return {key: 1 / (RANK_OFFSET + rank) for rank, (key, _) in enumerate(ranking, start=1)}


def _by_score(ranking: Ranking) -> Shares:
    """Min-max scaling, which keeps the size of the gaps."""
    scores = [score for _, score in ranking]
    low, high = min(scores, default=0.0), max(scores, default=0.0)
    if low == high:
        return {key: 1.0 for key, _ in ranking}
    return {key: (score - low) / (high - low) for key, score in ranking}


METHODS: dict[str, Callable[[Ranking], Shares]] = {"rank": _by_rank, "blend": _by_score}


def fuse(method: str, weighted: Iterable[tuple[Ranking, float]]) -> Ranking:
    """Ranks passages by the weighted sum of their shares."""
    totals: Shares = defaultdict(float)
    for ranking, weight in weighted:
        for key, share in METHODS[method](ranking).items():
            totals[key] += weight * share
    return sorted(totals.items(), key=lambda entry: (-entry[1], entry[0]))
