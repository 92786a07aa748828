import re
import traceback
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest

from posecue.errors import UsageError
from posecue.monitoring.config_file import read_config
from posecue.monitoring.plans import plans_of
from posecue.monitoring.variables import expand
from posecue.services import check_services
from posecue.video.address import parse_address
from support.rtsp import PASSWORD, shows_password

EXAMPLE = Path(__file__).parents[2] / "examples/cameras.toml"
DOOR = f'[cameras.door]\nsource = "rtsp://me:{PASSWORD}@127.0.0.1/"\n'


def load(path, text):
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    check_services(config := read_config(path))
    return config, plans_of(config, path)


def test_the_example_is_valid_also_as_notepad_saves_it(tmp_path, monkeypatch):
    for name in ("DOOR_PASSWORD", "LIVING_ROOM_PASSWORD"):
        monkeypatch.setenv(name, PASSWORD)
    config, plans = load(tmp_path / "a.toml", EXAMPLE.read_text())
    assert (
        config == load(tmp_path / "a.toml", "\ufeff" + EXAMPLE.read_text().replace("\n", "\r\n"))[0]
    )
    assert {plan.source.name: plan.actions for plan in plans} == {
        "door": ["wave", "walk", "run"],
        "living room": ["sit_down", "stand_up", "fall"],
    }
    assert plans[0].model is plans[1].model
    assert not shows_password(repr(config))


def test_the_examples_commented_keys_are_valid(tmp_path, monkeypatch):
    for name in re.findall(r"\$\{(\w+)\}", EXAMPLE.read_text()):
        monkeypatch.setenv(name, PASSWORD)
    (tmp_path / "a.toml").write_text(re.sub(r"(?m)^# (?=\w+ = |\[)", "", EXAMPLE.read_text()))
    config = read_config(tmp_path / "a.toml")
    assert config.keys == tmp_path / "keys" and config.mqtt.password == PASSWORD


@pytest.mark.parametrize("password", [PASSWORD, "50%25", "a@b/c:d?e", "${OTHER}", "é "])
def test_a_password_from_the_environment_arrives_as_it_is(password, monkeypatch):
    monkeypatch.setenv("P", password)
    monkeypatch.setenv("HOST", "127.0.0.1:554")
    url = urlsplit(parse_address(expand("rtsp://me:${P}@${HOST}/a?pw=${P}")).secret_url)
    assert (unquote(url.password), url.port, unquote(url.query)) == (
        password,
        554,
        f"pw={password}",
    )
    assert expand("${P}$${P}$P") == password + "${P}$P"


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (DOOR + "treshold = 1", "cameras.door: unknown key `treshold`; did you mean `thresholds`?"),
        (DOOR.replace("source", "url"), "did you mean `source`?"),
        (DOOR.replace("cameras", "camera"), "did you mean `cameras`?"),
        (DOOR + "[log]\nKeep_Days = 1", "did you mean `keep_days`?"),
        (DOOR + 'publish = "x"', "it belongs at the top of the file"),
        (DOOR.replace("[cameras.door]", "[[cameras]]"), "give each camera a table"),
        (
            DOOR + 'actions = ["falls"]',
            "cameras.door.actions: the model has no action `falls`; did",
        ),
        (DOOR + "thresholds.fall = 80", "a threshold is a score from"),
        (DOOR + "thresholds.fall = nan", "a threshold is a score from"),
        (DOOR + "zones.a = [[0, 0], [640, 0], [0, 480]]", "zones.a: corners are fractions"),
        (DOOR + "zones.a = [[0, 0], [1, 1], [0.5, 0.5]]", "on one line"),
        (DOOR + "ignore = [[0, 0], [1, 0], [0, 1]]", "`ignore` is a list of areas"),
        (DOOR + 'only_in = ["porch"]', "the camera has no zones"),
        (DOOR + 'password = "${NOT_SET}"', "NOT_SET is not set"),
        (DOOR + 'password = "${A:-b}"', "write a variable as"),
        (DOOR + 'password = "$PATH"', "needs braces"),
        (DOOR + "clips\u00a0= true", "invisible character"),
        (DOOR + '[log]\npath = "."', "is a folder"),
        (DOOR + f'password = "{PASSWORD}"', "needs a `user`"),
        (DOOR + f'transport = "{PASSWORD}"', "choose from tcp, udp"),
        (DOOR + f"password = {PASSWORD}", "line 3"),
        (DOOR + 'model = "C:\\models\\a.npz"', "single quotes"),
        (DOOR + 'model = "missing.npz"', "no such model file"),
        (DOOR.replace("rtsp://", ""), "a URL must look like"),
        (DOOR.replace("door", f'"rtsp://me:{PASSWORD}@h"'), "its URL goes under `source`"),
        (DOOR + f'[mqtt]\nhost = "mqtt://me:{PASSWORD}@h"', "only a name or address"),
        ("[cameras.a]\nsource = 0\nclips = true", "a webcam cannot be recorded"),
        ("[cameras.a]\nclips = true", "cameras.a.source is missing"),
        (DOOR.encode("utf-16"), "not UTF-8"),
        ("a = " + "[" * 5000, "nested too deeply"),
    ],
)
def test_a_mistake_is_named_and_no_password_is(tmp_path, text, problem):
    with pytest.raises(UsageError, match=re.escape(problem)) as raised:
        load(tmp_path / "a.toml", text)
    assert not shows_password("".join(traceback.format_exception(raised.value)))


def test_all_wrong_keys_are_told_at_once(tmp_path):
    with pytest.raises(UsageError) as raised:
        load(tmp_path / "a.toml", f"pubish = 1\n{DOOR}clips = 7\nzone = 1")
    assert len(raised.value.problems) == 3


def test_a_threshold_under_the_models_is_pointed_out(tmp_path, caplog):
    load(tmp_path / "a.toml", DOOR + "thresholds = { fall = 0.5, run = 0.99 }")
    assert "threshold of fall is under" in caplog.text and "run" not in caplog.messages[-1]
