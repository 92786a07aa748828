import numpy as np
import pytest

from posecue import Model
from posecue.monitoring.areas import Area
from posecue.monitoring.local_camera import LocalCamera
from posecue.monitoring.outlook import Lookout
from posecue.monitoring.plans import Plan
from posecue.monitoring.rules import Rules
from posecue.synthetic import demo_scene
from posecue.video.frame import Frame, GreyPicture
from posecue.video.source import Source
from support.pictures import texture

ROOM = demo_scene().frame(0)
NOISE = np.random.default_rng(0).normal(0, 4, ROOM.shape)


def blocked(picture):
    picture = picture.copy()
    picture[20:, 80:240] = texture(1, 160, 220)
    return picture


@pytest.mark.parametrize(
    ("picture", "outlook"),
    [
        (0.4 * ROOM + NOISE + 20, "steady"),
        (255 - ROOM, "steady"),
        (blocked(ROOM), "steady"),
        (np.roll(ROOM, (15, 30), (0, 1)), "turned"),
        (texture(2, 320, 240), "turned"),
        (30 + NOISE + np.linspace(0, 60, 320), "covered"),
    ],
    ids=["dim", "infrared", "someone close", "nudged", "elsewhere", "hand"],
)
def test_only_a_lasting_loss_of_the_view_is_told_and_its_return_at_once(picture, outlook):
    lookout, told = Lookout(), []
    for second, shown in enumerate([ROOM, *[picture] * 7, ROOM]):
        lookout.look(np.clip(shown, 0, 255).astype(np.uint8), second)
        told.append(lookout.outlook)
    assert told == ["steady"] * 6 + [outlook] * 2 + ["steady"]


@pytest.mark.parametrize(
    ("still_frames", "view", "note"),
    [
        (0, "moving", "zones may not fit"),
        (120, "turned", "turned away, so its zones no longer fit"),
    ],
)
def test_the_status_tells_of_a_pan_and_where_it_ends(still_frames, view, note):
    wide, sent = texture(0, 500, 240, grain=3.0), []

    def read(clock):
        for n in range(45 + still_frames):
            yield Frame(n / 15, GreyPicture(wide[:, 3 * min(n, 44) :][:, :320]))

    rules = Rules(zones={"a": Area([[0, 0], [1, 0], [0, 1]])})
    LocalCamera(Plan(Source("a", read, live=False), Model.bundled(), rules=rules), sent.append).run(
        lambda: False
    )
    assert [message.type for message in sent if message.type != "status"] == []
    assert sent[-1].view == view and note in sent[-1].view_note
