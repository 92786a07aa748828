"""A real MQTT broker on loopback, and a client that notes what it hears."""

import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from support.network import free_port, is_listening, wait_until
from support.processes import Process
from support.rtsp import PASSWORD


class Broker:
    def __init__(self, folder: Path):
        self.port = free_port()
        self._config, passwords = folder / "mosquitto.conf", folder / "passwords"
        subprocess.run(["mosquitto_passwd", "-c", "-b", passwords, "me", PASSWORD], check=True)
        self._config.write_text(
            f"user root\nlistener {self.port} 127.0.0.1\npassword_file {passwords}\n"
        )

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        self._server.__exit__()

    def start(self) -> None:
        self._server = Process(["mosquitto", "-c", str(self._config)])
        wait_until(lambda: is_listening(self.port), "mosquitto")

    def kill(self) -> None:
        self._server.stop(signal.SIGKILL)

    @contextmanager
    def listening(self):
        """Each topic's payloads, in a dictionary that grows as they come."""
        heard, subscribed = {}, []
        client = Client(CallbackAPIVersion.VERSION2)
        client.username_pw_set("me", PASSWORD)
        client.on_message = lambda _, __, m: heard.setdefault(m.topic, []).append(
            m.payload.decode()
        )
        client.on_subscribe = lambda *_: subscribed.append(True)
        client.connect("127.0.0.1", self.port)
        client.subscribe("#", qos=1)
        client.loop_start()
        try:
            wait_until(lambda: subscribed, "the broker")
            yield heard
        finally:
            client.disconnect()
            client.loop_stop()
