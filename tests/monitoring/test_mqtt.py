import json
import signal
from contextlib import closing

from posecue.monitoring.config import MqttConfig
from posecue.monitoring.mqtt import MqttOutlet
from support.messages import make_event, make_status
from support.network import wait_until
from support.rtsp import PASSWORD, shows_password


def outlet(broker, cameras, password=PASSWORD):
    return closing(MqttOutlet(MqttConfig(port=broker.port, user="me", password=password), cameras))


def wait_for(heard, topic, payload):
    wait_until(lambda: heard.get(topic, [None])[-1] == payload, f"{payload} on {topic}")


def sensors(heard):
    configs = (
        payloads[-1] for topic, payloads in heard.copy().items() if topic.endswith("/config")
    )
    return {
        (body["device"]["name"], body["name"]): body
        for body in map(json.loads, filter(None, configs))
    }


def test_a_sensor_is_on_while_anyone_does_its_action(broker):
    name = "a/+#\n"
    with broker.listening() as heard, outlet(broker, {name: ["wave"]}) as publish:
        wait_for(heard, "posecue/available", "online")
        publish(make_status(name))
        for kind, person in (("start", "a"), ("start", "b"), ("end", "a"), ("update", "b")):
            publish(make_event(source=name, type=kind, id=person))
        publish(make_event(source=name, type="end", id="b"))
        sensor = sensors(heard)[name, "Wave"]
        wait_until(lambda: heard[sensor["state_topic"]] == ["OFF", "ON", "OFF"], "the states")
        assert [heard[each["topic"]][-1] for each in sensor["availability"]] == ["online"] * 2
        wait_until(lambda: len(heard["posecue/a%2F%2B%23%0A/events"]) == 4, "the events")


def test_a_restarted_broker_gets_the_missed_events_and_the_present_state(broker):
    with outlet(broker, {"door": ["wave", "run"]}) as publish:
        broker.kill()
        for kind, action in (("start", "run"), ("end", "run"), ("start", "wave")):
            publish(make_event(type=kind, action=action, id=action))
        broker.start()
        with broker.listening() as heard:
            wait_for(heard, "posecue/door/wave/state", "ON")
            wait_until(lambda: len(heard.get("posecue/door/events", ())) >= 3, "the events")
            assert heard["posecue/door/run/state"] == ["OFF"] and len(sensors(heard)) == 3


def test_the_sensors_of_a_removed_camera_are_withdrawn(broker):
    with broker.listening() as heard:
        for camera in ("old", "new"):
            with outlet(broker, {camera: ["wave"]}):
                wanted = {(camera, "Wave"), (camera, "Connection")}
                wait_until(lambda wanted=wanted: set(sensors(heard)) == wanted, "the sensors")
                wait_for(heard, "posecue/available", "online")
            wait_for(heard, "posecue/available", "offline")


def test_a_wrong_password_is_named_but_not_shown(broker, caplog):
    with outlet(broker, {}, password=PASSWORD + "2"):
        wait_until(lambda: "refuses the login" in caplog.text, "the refusal")
    assert not shows_password(caplog.text)


def test_a_killed_watch_leaves_its_last_will(
    broker, start_posecue, endpoint, waving_video, tmp_path
):
    (config := tmp_path / "a.toml").write_text(
        f'[mqtt]\nport = {broker.port}\nuser = "me"\npassword = "{PASSWORD}"'
    )
    with broker.listening() as heard:
        watch = start_posecue("watch", waving_video, "--config", config, "--publish", endpoint)
        wait_for(heard, "posecue/waving/wave_both/state", "ON")
        watch.stop(signal.SIGKILL)
        wait_for(heard, "posecue/available", "offline")
