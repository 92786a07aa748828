"""The rendered scene as a source to watch."""

from collections.abc import Iterator
from itertools import count

from posecue.synthetic import demo_scene
from posecue.video.frame import Frame, GreyPicture
from posecue.video.pacing import played
from posecue.video.sources import Source


def rendered_source() -> Source:
    """The demo scene, over and over, at its own pace."""
    scene = demo_scene()

    def frames() -> Iterator[Frame]:
        for number in count():
            time = number / scene.fps
            lap, scene_time = divmod(time, scene.seconds)
            yield Frame(time, GreyPicture(scene.frame(scene_time)), segment=int(lap))

    return Source("demo", lambda clock: played(frames(), clock), live=False)
