"""CURVE keys: a folder of them for a publisher, and one file for each subscriber."""

import os
import struct
from pathlib import Path
from typing import Annotated

import msgspec
import zmq
from zmq.utils import z85

from posecue.errors import UsageError
from posecue.names import file_name, printable_path

_Key = Annotated[str, msgspec.Meta(pattern=r"^[0-9a-zA-Z.:+=^!/*?&<>()\[\]{}@%$#-]{40}$")]
_PUBLISHER, _SUBSCRIBERS = "publisher.key", "subscribers"


class _KeyFile(msgspec.Struct, frozen=True, omit_defaults=True):
    public: _Key
    secret: _Key
    publisher: _Key | None = None  # in a subscriber's file, the publisher's public key

    def __repr__(self) -> str:
        return "_KeyFile(...)"


def add_subscriber(folder: Path, name: str) -> Path:
    """Makes the folder and the publisher's key if need be. Never replaces a key."""
    path = folder / _SUBSCRIBERS / f"{file_name(name)}.key"
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
        path.parent.mkdir(0o700, exist_ok=True)
        if not (folder / _PUBLISHER).exists():
            _create(folder / _PUBLISHER, None)
        _create(path, _read(folder / _PUBLISHER).public)
    except FileExistsError as error:
        raise UsageError(f"{printable_path(error.filename)} exists; choose another name") from None
    except OSError as error:
        raise UsageError(f"{printable_path(folder)}: cannot write keys: {error.strerror}") from None
    return path


class PublisherKeys:
    """Admits the subscribers whose files are in the folder when they connect."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._own = _read(folder / _PUBLISHER)

    def protect(self, socket: zmq.Socket[bytes]) -> None:
        socket.curve_publickey = self._own.public.encode()
        socket.curve_secretkey = self._own.secret.encode()
        socket.curve_server = True

    def callback(self, domain: str, key: bytes) -> bool:
        """Whether a subscriber may connect. pyzmq's authenticator calls it by this name."""
        return any(_holds(path, key) for path in (self._folder / _SUBSCRIBERS).glob("*.key"))


class SubscriberKey:
    def __init__(self, path: Path) -> None:
        self._own = _read(path)
        if self._own.publisher is None:
            raise UsageError(f"{printable_path(path)} is the publisher's key; give a subscriber's")
        self._publisher = self._own.publisher

    def protect(self, socket: zmq.Socket[bytes]) -> None:
        socket.curve_publickey = self._own.public.encode()
        socket.curve_secretkey = self._own.secret.encode()
        socket.curve_serverkey = self._publisher.encode()


def _create(path: Path, publisher: str | None) -> None:
    public, secret = zmq.curve_keypair()
    content = msgspec.json.encode(_KeyFile(public.decode(), secret.decode(), publisher))
    with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
        file.write(msgspec.json.format(content) + b"\n")


def _read(path: Path) -> _KeyFile:
    try:
        keys = msgspec.json.decode(path.read_text("utf-8-sig"), type=_KeyFile)
        for key in filter(None, msgspec.structs.astuple(keys)):
            z85.decode(key)
    except OSError as error:
        raise UsageError(
            f"{printable_path(path)}: {error.strerror}; `posecue keys` makes keys"
        ) from None
    except (msgspec.DecodeError, ValueError, struct.error):
        raise UsageError(f"{printable_path(path)} is not a key that `posecue keys` made") from None
    return keys


def _holds(path: Path, public: bytes) -> bool:
    try:
        return _read(path).public.encode() == public
    except UsageError:
        return False
