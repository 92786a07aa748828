import numpy as np
import pytest

from posecue.datasets import read_dataset
from posecue.skeleton import Joint

NAMES = ["Right Wrist", "left_shoulder", "right_shoulder", "nose", "tail"]
POINTS = [24, 32, 1, 60, 20, 2, 36, 12, 2, 0, 0, 0, 50, 50, 2]
FRAMES = [f"frame_{number:06d}.PNG" for number in range(10)]


def person(image, track=None, action="wave", **changes):
    attributes = {"action": action} | ({} if track is None else {"track_id": track})
    usual = {"category_id": 1, "bbox": [12, 8, 60, 48], "keypoints": POINTS, "iscrowd": 0}
    return {"image_id": image, "attributes": attributes} | usual | changes


def export(*annotations, images=FRAMES, category="person", names=NAMES):
    return {
        "categories": [{"id": 1, "name": category, "keypoints": names}],
        "images": [
            {"id": key, "file_name": name, "width": 96, "height": 64}
            for key, name in enumerate(images)
        ],
        "annotations": annotations,
    }


@pytest.fixture
def keyframe_of(put):
    put("a.mp4")
    return lambda content: (
        read_dataset(put("coco.json", content)).videos[0].performances[0].keyframes[0]
    )


def test_points_are_matched_by_name_and_invisible_ones_are_absent(keyframe_of):
    keyframe = keyframe_of(export(person(2)))
    assert keyframe.time == pytest.approx(2 / 25)
    assert keyframe.box == (0.125, 0.125, 0.75, 0.875)
    assert keyframe.joints[Joint.RIGHT_WRIST] == pytest.approx((0.25, 0.5))
    assert keyframe.joints[Joint.NECK] == pytest.approx((0.5, 0.25))
    assert np.isnan(keyframe.joints[Joint.HEAD]).all()


def test_unnamed_points_are_the_usual_seventeen(keyframe_of):
    points = [value for number in range(17) for value in (number, 32, 2)]
    joints = keyframe_of(export(person(2, keypoints=points), names=None)).joints
    assert 96 * joints[[Joint.HEAD, Joint.LEFT_WRIST], 0] == pytest.approx([3.5, 9])


def test_the_outline_of_the_points_is_not_the_actors_box(keyframe_of):
    assert keyframe_of(export(person(2, bbox=[24, 12, 36, 38]))).box is None


def test_tracks_part_people_and_end_where_they_are_missing(put, spans):
    put("a.mp4")
    people = [*(person(n, 0) for n in (1, 2, 5, 6)), *(person(n, 1) for n in (2, 3, 4))]
    file = put("annotations/person_keypoints_default.json", export(*people))
    expected = [("a", "wave", 1, 2), ("a", "wave", 5, 6), ("a", "wave", 2, 4)]
    assert spans() == spans(file) == expected


def test_image_names_tell_the_video_and_the_category_the_action(put, spans):
    put("videos/ann.mp4")
    put("videos/bob2.mp4")
    images = ["C:\\ann\\1.jpg", "C:\\ann\\6.jpg", "bob2_frame_3.jpg", "bob2_frame_9.jpg"]
    people = [person(key, attributes={}) for key in range(4)]
    put("coco.json", export(*people, images=images, category="clap"))
    put("posecue.json", {"first_frame": 1})
    assert spans() == [("ann", "clap", 0, 5), ("bob2", "clap", 2, 8)]


def test_images_alone_say_where_to_put_the_video(tmp_path, put, refusal):
    put("images/frame_000000.PNG", "")
    put("annotations/person_keypoints_default.json", export(person(1)))
    assert f"put the video that was labelled in {tmp_path};" in refusal()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (export(person(1), person(1)), "give each person a track"),
        (export(person(1, keypoints=[1, 2, 2])), "annotations[0]: it has 3 keypoint values"),
        (export(person(1), person(2, action="wave.")), "is spelt 'wave'"),
        (export(person(99)), "not listed"),
        (export(person(0), images=["holiday.jpg"]), "not a numbered frame"),
        (export(person(0), images=FRAMES[1:]), "`first_frame`"),
        (export(person(0), images=FRAMES * 2), "listed twice"),
        (export(person(0), images=["0.png", "50.png"]), "0 to 49"),
        (export(person(0, attributes={})), "no shape has an action"),
    ],
)
def test_what_cannot_be_read_for_sure_is_refused(put, refusal, content, cause):
    put("a.mp4")
    put("coco.json", content)
    assert cause in refusal()


@pytest.mark.parametrize("long", [{"category": "x" * 257}, {"names": ["nose", "x" * 257]}])
def test_text_that_every_shape_would_repeat_is_bounded(put, refusal, long):
    put("coco.json", export(person(2), **long))
    assert "length <= 256 - at `$.categories[0]." in refusal()


def test_a_track_number_may_have_a_point(put, spans):
    put("a.mp4")
    put("coco.json", export(person(2, track=4), person(3, track=4.0)))
    assert spans() == [("a", "wave", 2, 3)]
