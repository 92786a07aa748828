"""A clip model as a file. docs/clips.md describes the format."""

from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta

from posecue.arrays import Floats
from posecue.clips.channels import CHANNELS
from posecue.clips.codebooks import Codebook, Mixture, Projection, Words
from posecue.clips.machine import Machine
from posecue.clips.model import ClipModel
from posecue.clips.settings import Framework, Tracing
from posecue.errors import ModelError
from posecue.model.archive import (
    CLIP_KIND,
    LARGEST_BYTES,
    LARGEST_VALUE,
    Archive,
    open_archive,
    write_archive,
)

FORMAT_VERSION = 1

_Count = Annotated[int, Meta(ge=1, le=1_000_000)]
_Amount = Annotated[float, Meta(ge=0, le=LARGEST_VALUE)]
_Name = Annotated[str, Meta(min_length=1, max_length=200)]
_LEAST_POSITIVE = 1e-9


class _ChannelHeader(msgspec.Struct):
    clusters: _Count
    scale: _Amount


class _Header(msgspec.Struct):
    kind: str
    version: int
    labels: Annotated[tuple[_Name, ...], Meta(min_length=2)]
    seconds: _Amount
    tracing: Tracing
    framework: Framework
    channels: Annotated[dict[str, _ChannelHeader], Meta(min_length=1)]
    references: _Count


def read_clip_model(path: Path) -> ClipModel:
    with open_archive(path) as archive:
        header = archive.typed_header(_Header, CLIP_KIND, FORMAT_VERSION)
        classes = len(header.labels)
        if len(set(header.labels)) < classes:
            raise ModelError("it has a label twice")
        codebooks = {name: _read_codebook(archive, name, header) for name in header.channels}
        references = {name: (header.references, own.size) for name, own in codebooks.items()}
        layout = {"coefficients": (header.references, classes), "bias": (classes,)}
        machine = Machine(
            header.framework,
            {name: channel.scale for name, channel in header.channels.items()},
            archive.arrays("references", references),
            **archive.arrays("machine", layout),
        )
        return ClipModel(header.labels, header.seconds, header.tracing, codebooks, machine)


def _read_codebook(archive: Archive, name: str, header: _Header) -> Codebook:
    if name not in CHANNELS:
        raise ModelError(f"it has an unknown channel, {name!r}")
    channel, clusters = CHANNELS[name], header.channels[name].clusters
    projection = Projection(channel, **archive.arrays(name, Projection.layout(channel)))
    axes = (clusters, len(projection.offset))
    if header.framework == "words":
        return Words(projection, **archive.arrays(name, {"means": axes}))
    arrays = archive.arrays(name, {"means": axes, "deviations": axes, "shares": (clusters,)})
    if min(arrays["deviations"].min(), arrays["shares"].min()) < _LEAST_POSITIVE:
        raise ModelError(f"{name} has a Gaussian with no width or no weight")
    return Mixture(projection, **arrays)


def write_clip_model(model: ClipModel, path: Path) -> None:
    machine = model.machine
    channels = {
        name: _ChannelHeader(len(codebook.means), machine.scales[name])
        for name, codebook in model.codebooks.items()
    }
    header = _Header(
        CLIP_KIND,
        FORMAT_VERSION,
        model.labels,
        min(model.seconds, LARGEST_VALUE),
        model.tracing,
        machine.framework,
        channels,
        len(machine.coefficients),
    )
    arrays = _arrays("machine", machine)
    for name, codebook in model.codebooks.items():
        arrays |= _arrays(name, codebook) | _arrays(name, codebook.projection)
        arrays[f"references/{name}"] = machine.references[name]
    if sum(array.nbytes for array in arrays.values()) > 0.99 * LARGEST_BYTES:
        raise ModelError(f"{path}: the model would be over {LARGEST_BYTES >> 20} MB")
    write_archive(path, msgspec.json.encode(header), arrays)


def _arrays(prefix: str, holder: object) -> dict[str, Floats]:
    return {
        f"{prefix}/{name}": value
        for name, value in vars(holder).items()
        if isinstance(value, np.ndarray) and not name.startswith("_")
    }
