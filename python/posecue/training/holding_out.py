"""Sets clips aside for calibration."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from posecue.training.clips import Clip

_SHARE = 0.2
_MOST_CLIPS = 25  # of each action


def hold_out(clips: Sequence[Clip], seed: int) -> tuple[list[Clip], list[Clip]]:
    """The clips to fit, and about a fifth of each action's to hold out, by whole performers.

    An action keeps at least half of its clips that have keyframes, so one with a single clip
    holds out none.
    """
    by_performer = defaultdict(list)
    for clip in clips:
        by_performer[clip.performer].append(clip)

    def counted(own: Sequence[Clip]) -> Counter[str | None]:
        return Counter(clip.action for clip in own if not clip.action or clip.keyframes.any())

    total, held = counted(clips), Counter[str | None]()
    groups, chosen = list(by_performer.values()), set()
    for index in np.random.default_rng(seed).permutation(len(groups)):
        counts = counted(groups[index])
        is_wanted = any(held[a] < min(_SHARE * total[a], _MOST_CLIPS) for a in counts)
        if is_wanted and all(2 * (held[a] + n) <= total[a] for a, n in counts.items()):
            held += counts
            chosen.update(groups[index])
    return [c for c in clips if c not in chosen], [c for c in clips if c in chosen]
