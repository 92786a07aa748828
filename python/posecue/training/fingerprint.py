"""Names a fit by all that goes into it, so that only the same fit resumes from its state."""

import hashlib
from collections.abc import Sequence

from posecue import __version__
from posecue.training.clips import Clip


def fingerprint(clips: Sequence[Clip], *settings: object) -> str:
    digest = hashlib.sha256(ascii((__version__, *settings)).encode())
    for clip in clips:
        path = getattr(clip.frames, "path", "")
        digest.update(
            ascii((clip.name, clip.action, sorted(clip.absent), clip.alone, path)).encode()
        )
        actor = clip.actor
        for array in (
            clip.active,
            *clip.idle.values(),
            actor.box,
            actor.joints,
            *actor.objects.values(),
        ):
            digest.update(array.tobytes())
    return digest.hexdigest()[:32]
