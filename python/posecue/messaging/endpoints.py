"""Checks ZeroMQ endpoints, as ZeroMQ itself accepts many that can never work."""

import errno
import os
import re
import socket as sockets
from ipaddress import ip_address
from pathlib import Path

import zmq

from posecue.defaults import DEFAULT_ENDPOINT
from posecue.errors import EndpointError, UsageError

_ENDPOINT = re.compile(
    r"tcp://(?P<host>[\w.*-]+|\[[0-9a-fA-F:.]+\]):(?P<port>[0-9]{1,5}|\*)|ipc://.+"
)
_HIGHEST_PORT = 65535


def check_endpoint(endpoint: str) -> None:
    """Raises UsageError, without quoting it: a camera's URL is an easy thing to put here."""
    parts = _ENDPOINT.fullmatch(endpoint)
    if parts is None or int((parts["port"] or "").strip("*") or 0) > _HIGHEST_PORT:
        raise UsageError(f"an endpoint must look like {DEFAULT_ENDPOINT} or ipc:///path")


def is_local(endpoint: str) -> bool:
    """Whether only this machine can reach an endpoint."""
    return endpoint.startswith("ipc://") or is_loopback(endpoint[6:].rpartition(":")[0])


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() in ("localhost", "lo", "lo0")


def is_fixed(endpoint: str) -> bool:
    """Whether the endpoint is the same in every run, and not left to the system's choice."""
    return not endpoint.endswith((":*", ":0", "://*"))


def beside(endpoint: str, port: int | str) -> str:
    """A second endpoint in the same place: another port, or another socket file."""
    if endpoint.startswith("ipc://"):
        return f"{endpoint}.r"
    return f"{endpoint.rpartition(':')[0]}:{port or '*'}"


def bind(socket: zmq.Socket[bytes], endpoint: str) -> str:
    """Returns the endpoint as ZeroMQ resolved it."""
    socket.ipv6 = _is_ipv6(endpoint)
    if problem := _taken_path(endpoint):
        raise EndpointError(f"cannot publish on {endpoint}: {problem}")
    try:
        socket.bind(endpoint.replace("tcp://localhost:", "tcp://127.0.0.1:"))
    except zmq.ZMQError as error:
        raise EndpointError(f"cannot publish on {endpoint}: {_cause(error)}") from None
    return socket.getsockopt_string(zmq.LAST_ENDPOINT)


def connect(socket: zmq.Socket[bytes], endpoint: str) -> None:
    socket.ipv6 = _is_ipv6(endpoint)
    try:
        socket.connect(endpoint)
    except zmq.ZMQError as error:
        raise UsageError(f"cannot subscribe to {endpoint}: {_cause(error)}") from None


def new_socket(context: zmq.Context[zmq.Socket[bytes]], kind: int) -> zmq.Socket[bytes]:
    """One that notices within half a minute when the other machine has lost power."""
    socket = context.socket(kind)
    socket.linger = 0
    socket.tcp_keepalive, socket.tcp_keepalive_idle = 1, 10
    socket.tcp_keepalive_intvl, socket.tcp_keepalive_cnt = 5, 3
    return socket


def _taken_path(endpoint: str) -> str:
    """ZeroMQ deletes whatever lies at an ipc path, be it a user's file or another's socket."""
    path = endpoint.removeprefix("ipc://")
    if path == endpoint or not os.path.lexists(path):
        return ""
    if not Path(path).is_socket():
        return "a file is there"
    with sockets.socket(sockets.AF_UNIX) as probe:
        probe.setblocking(False)
        return "" if probe.connect_ex(path) == errno.ECONNREFUSED else "Address already in use"


def _is_ipv6(endpoint: str) -> bool:
    return endpoint.startswith("tcp://[")


def _cause(error: zmq.ZMQError) -> str:
    return zmq.strerror(error.errno or 0)
