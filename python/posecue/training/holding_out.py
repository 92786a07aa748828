"""Sets clips aside for calibration."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from operator import attrgetter

import numpy as np

from posecue.training.clips import Clip

_SHARE = 0.2
_MOST_CLIPS = 25  # of each action


def hold_out(clips: Sequence[Clip], seed: int) -> tuple[list[Clip], list[Clip]]:
    """The clips to fit, and about a fifth of each action's to hold out, by whole performers.

    An action keeps at least half of its clips that have keyframes, so one with a single clip
    holds out none.
    """

    def counted(own: Sequence[Clip]) -> Counter[str | None]:
        return Counter(clip.action for clip in own if clip.keyframes.any() or not clip.action)

    total, held, chosen = counted(clips), Counter[str | None](), set[Clip]()
    # Where too few people show an action, whole videos go instead, and failing that single clips.
    for key in (attrgetter("performer"), attrgetter("name"), id):
        grouped = defaultdict(list)
        for clip in (clip for clip in clips if clip not in chosen):
            grouped[key(clip)].append(clip)
        groups = list(grouped.values())
        for index in np.random.default_rng(seed).permutation(len(groups)):
            counts = counted(groups[index])
            is_wanted = any(held[a] < min(_SHARE * total[a], _MOST_CLIPS) for a in counts)
            if is_wanted and all(2 * (held[a] + n) <= total[a] for a, n in counts.items()):
                held += counts
                chosen.update(groups[index])
    return [c for c in clips if c not in chosen], [c for c in clips if c in chosen]
