"""Reads a config file, naming every key that is wrong and quoting no value."""

import os
import re
import tomllib
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any, get_args, get_origin

import msgspec
from msgspec.structs import fields

from posecue.errors import UsageError, misspelt
from posecue.monitoring.config import CameraConfig, Config
from posecue.monitoring.variables import expand
from posecue.names import printable_path
from posecue.redaction import hide_secrets

_MOST_CHARACTERS = 16_000_000
# What other programs call our keys.
_OTHER_NAMES = {
    **dict.fromkeys(["url", "uri", "rtsp", "stream", "input", "path", "device"], "source"),
    **dict.fromkeys(["mask", "masks"], "ignore"),
    **{"record": "clips", "endpoint": "publish", "broker": "host", "required_zones": "only_in"},
}
_TOML_WORDS = {"`str`": "text in quotes", "`object`": "a table", "`array`": "a [list]"}


class ConfigError(UsageError):
    def __init__(self, path: Path, *problems: str) -> None:
        self.problems = [f"{hide_secrets(printable_path(path))}: {problem}" for problem in problems]
        super().__init__("; ".join(self.problems))


def read_config(path: Path, only: Collection[str] = ()) -> Config:
    """Paths in it are taken from its own folder. Reading `only` some keys needs no passwords."""
    reader = _Reader(path.absolute().parent)
    table = {key: value for key, value in _parsed(path).items() if key in only or not only}
    config: Config = reader.table(table, Config, "")
    if reader.problems:
        raise ConfigError(path, *reader.problems)
    return config


def key_of(place: str, name: str) -> str:
    """As TOML writes it. A name that is a URL by mistake is cut short."""
    name = name if re.fullmatch(r"[\w-]+", name, re.ASCII) else f'"{hide_secrets(name)}"'
    return f"{place}.{name}" if place else name


def _parsed(path: Path) -> dict[str, Any]:
    text = ""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(_MOST_CHARACTERS + 1)
        if len(text) <= _MOST_CHARACTERS:
            return tomllib.loads(text)
        problem = f"a config file holds at most {_MOST_CHARACTERS:,} characters"
    except OSError as error:
        problem = error.strerror or "cannot be read"
    except UnicodeDecodeError:
        problem = "it is not UTF-8 text; save it as that"
    except RecursionError:
        problem = "its lists are nested too deeply"
    except ValueError as error:
        problem = _syntax_problem(str(error), text)
    # Raised out here, since a parser's exception holds the whole file.
    raise ConfigError(path, problem)


def _syntax_problem(message: str, text: str) -> str:
    problem = f"not valid TOML: {hide_secrets(message)}"
    if at := re.search(r"line (\d+), column (\d+)", message):
        character = text.split("\n")[int(at[1]) - 1][int(at[2]) - 1 :][:1]
        if character and not character.isprintable() and not character.isascii():
            return f"{problem}; an invisible character is there, such as a no-break space"
    if re.match("Unescaped|Invalid hex|Escaped", message):
        return f"{problem}; put text with a backslash in 'single quotes'"
    if re.match("Invalid value|Expected newline", message):
        return f'{problem}; text needs "straight quotes", and true and false are in lower case'
    return problem


class _Reader:
    """Converts key by key: msgspec alone stops at one fault, and does not name the camera."""

    def __init__(self, folder: Path) -> None:
        self.problems: list[str] = []
        self._folder = folder

    def table(self, table: dict[str, Any], kind: type[msgspec.Struct], place: str) -> Any:
        known, problems_before = {field.name: field for field in fields(kind)}, len(self.problems)
        unknown = [key for key in table if key not in known]
        self.problems += [_unknown_key(place, key, list(known)) for key in unknown]
        if not unknown:
            missing = (key for key, field in known.items() if field.required and key not in table)
            self.problems += [f"{key_of(place, key)} is missing" for key in missing]
        values = {
            key: self._value(value, known[key].type, key_of(place, key))
            for key, value in table.items()
            if key in known
        }
        if kind is CameraConfig and isinstance(source := values.get("source"), str):
            values["source"] = self._located(source)
        if kind is Config and re.match(r"ipc://[^/@*]", endpoint := values.get("publish") or ""):
            values["publish"] = f"ipc://{self._folder / endpoint.removeprefix('ipc://')}"
        return kind(**values) if len(self.problems) == problems_before else None

    def _value(self, value: Any, kind: Any, place: str) -> Any:
        if isinstance(value, dict):
            if get_origin(kind) is dict:
                inner = get_args(kind)[1]
                return {key: self._value(v, inner, key_of(place, key)) for key, v in value.items()}
            for table_kind in _table_kinds(kind):
                return self.table(value, table_kind, place)
        try:
            value = _expanded(value)
            return msgspec.convert(value, kind, strict=False, dec_hook=self._path)
        except (msgspec.ValidationError, UsageError) as error:
            self.problems.append(f"{place}: {_explained(str(error), kind, place)}")
            return None

    def _path(self, kind: type, value: object) -> Path:
        if not isinstance(value, str) or not value or "\0" in value:
            raise ValueError("Expected a path in quotes")
        return self._folder / os.path.expanduser(value)  # noqa: PTH111 (pathlib's can raise)

    def _located(self, source: str) -> str:
        is_file = source and not source.isdigit() and hide_secrets(source) == source
        return str(self._path(Path, source)) if is_file and "\0" not in source else source


def _expanded(value: Any) -> Any:
    if isinstance(value, list):
        return [expand(each) if isinstance(each, str) else each for each in value]
    return expand(value) if isinstance(value, str) else value


def _table_kinds(kind: Any) -> Iterator[type[msgspec.Struct]]:
    for each in (kind, *get_args(kind)):
        if isinstance(each, type) and issubclass(each, msgspec.Struct):
            yield each


def _unknown_key(place: str, key: str, known: list[str]) -> str:
    start = f"{place}: unknown key" if place else "unknown key"
    if (usual := _OTHER_NAMES.get(key.lower())) in known:
        return f"{start} `{key}`; did you mean `{usual}`?"
    if key in Config.__struct_fields__:
        return f"{start} `{key}`; it belongs at the top of the file, above every [table]"
    if not place and key in CameraConfig.__struct_fields__:
        return f"{start} `{key}`; it belongs under [cameras.NAME]"
    return f"{start} {misspelt(hide_secrets(key), known)}"


def _explained(message: str, kind: Any, place: str) -> str:
    if message.startswith("Invalid enum value"):
        return f"choose from {', '.join(get_args(kind))}"
    if place == "cameras" or kind is CameraConfig:
        return 'give each camera a table: [cameras.NAME], and under it source = "..."'
    message = message.replace(" | null", "").replace("at `$", "at `")
    for word, plain in _TOML_WORDS.items():
        message = message.replace(word, plain)
    if re.search(r"\.(zones|ignore)\b", place):
        shape = "[[x, y], [x, y], [x, y]]"
        return f"{message}; an area is {shape}, and `ignore` is a list of areas"
    return message[0].lower() + message[1:]
