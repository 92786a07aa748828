from urllib.parse import unquote

from hypothesis import given
from hypothesis import strategies as st

from posecue.messaging.topics import topic_of
from support.messages import make_event, make_status

names = st.text("/%2Fa é") | st.text()


def test_ordinary_names_appear_as_they_are():
    assert topic_of(make_event(source="tür 1", action="wave")) == "action/tür 1/wave/".encode()
    assert topic_of(make_status("cam1")) == b"status/cam1/"


@given(names, names)
def test_any_name_is_exactly_one_level(source, action):
    levels = topic_of(make_event(source=source, action=action)).decode().split("/")
    assert list(map(unquote, levels)) == ["action", source, action, ""]
