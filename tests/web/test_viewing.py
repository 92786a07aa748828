import asyncio
import threading
import time

import numpy as np

from posecue import Model
from posecue.monitoring.local_camera import LocalCamera
from posecue.monitoring.plans import Plan
from posecue.synthetic import scripted_scene
from posecue.video.frame import Frame, GreyPicture
from posecue.video.source import Source
from posecue.web.viewing import View
from support.videos import overlap


def test_each_picture_bears_its_own_frames_box_and_an_unwatched_camera_is_not_tapped():
    scene, shown = scripted_scene(["walk"], 4.0), []

    def read(clock):
        for moment in np.arange(60) / 15:
            time.sleep(0.02)
            yield Frame(moment, GreyPicture(scene.frame(moment)))

    async def look():
        with (view := View(camera)):
            (thread := threading.Thread(target=camera.run, args=[lambda: False])).start()
            while not shown or shown[-1].frame.time < 3.4:
                shown.append(await view.picture_after(shown[-1] if shown else None))
        await asyncio.to_thread(thread.join)

    camera = LocalCamera(Plan(Source("a", read, live=False), Model.bundled()), lambda message: None)
    asyncio.run(asyncio.wait_for(look(), 30))
    drawn = [(picture.frame.time, event) for picture in shown for event in picture.events]
    assert len(drawn) > 10 and np.mean([moment == event.time for moment, event in drawn]) > 0.8
    assert (
        np.median([overlap(event.box, scene.truth[0].box(moment)) for moment, event in drawn]) > 0.5
    )
    assert camera.taps == []
