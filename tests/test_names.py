import csv
import io
import re
from urllib.parse import unquote

from hypothesis import example, given
from hypothesis import strategies as st

from posecue.log.spreadsheet import write_csv
from posecue.monitoring.mqtt_topics import Topics
from posecue.names import file_name, identifier
from support.messages import make_event

NAMES = st.text(st.sampled_from("aA_-./\\%+#=@;,\"' \t\r\n\0é") | st.characters(codec="utf-8"))


@given(NAMES, NAMES)
@example("..", "Door")
@example("door", "Door")
@example("x" * 300, "x" * 301)
def test_file_names_are_harmless_and_distinct(one, other):
    assert re.fullmatch(r"[a-z0-9][a-z0-9_.-]{0,63}", file_name(one))
    assert re.fullmatch(r"[a-z0-9_-]+", identifier(one))
    assert (file_name(one) == file_name(other)) == (one == other)


@given(NAMES, NAMES)
def test_names_stay_one_level_of_an_mqtt_topic(camera, action):
    topic = Topics("posecue", "homeassistant").of(camera, action)
    assert not re.search(r"[+#\x00-\x1f]", topic)
    assert list(map(unquote, topic.split("/"))) == ["posecue", camera, action]


@given(NAMES)
@example("=cmd|' /C calc'!A0")
@example("a;=1+1")
def test_no_cell_is_a_formula_however_the_line_is_split(name):
    write_csv([make_event(source=name, action=name, zones=[name])], file := io.StringIO(newline=""))
    for delimiter in ",;":
        rows = list(csv.reader(io.StringIO(file.getvalue(), newline=""), delimiter=delimiter))
        assert not any(cell.strip().startswith(tuple("=+-@")) for row in rows for cell in row)
    [row] = csv.DictReader(io.StringIO(file.getvalue(), newline=""))
    assert row["source"].replace("'", "") == name.replace("'", "")
