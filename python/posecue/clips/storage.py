"""A clip model as a file. Its container is that of a detector's model."""

from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta

from posecue.clips.channels import CHANNELS
from posecue.clips.codebooks import Codebook, Mixture, Projection, Words
from posecue.clips.machine import Machine
from posecue.clips.model import ClipModel
from posecue.clips.settings import Framework, Tracing
from posecue.errors import ModelError
from posecue.model.archive import (
    CLIP_KIND,
    LARGEST_VALUE,
    Archive,
    Name,
    arrays_of,
    open_archive,
    write_archive,
)

FORMAT_VERSION = 1
MOST_CLUSTERS = 32_768  # in a channel; each costs kilobytes for every batch of descriptors

_Amount = Annotated[float, Meta(ge=0, le=LARGEST_VALUE)]
_LEAST_POSITIVE = 1e-9


class _ChannelHeader(msgspec.Struct):
    clusters: Annotated[int, Meta(ge=1, le=MOST_CLUSTERS)]
    scale: _Amount


class _Header(msgspec.Struct):
    kind: str
    version: int
    labels: Annotated[tuple[Name, ...], Meta(min_length=2)]
    seconds: _Amount
    tracing: Tracing
    framework: Framework
    channels: Annotated[dict[str, _ChannelHeader], Meta(min_length=1)]
    references: Annotated[int, Meta(ge=1, le=1_000_000)]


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
    if any(channel.clusters > MOST_CLUSTERS for channel in channels.values()):
        raise ModelError(f"{path}: a channel would have over {MOST_CLUSTERS} clusters")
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
    arrays = arrays_of("machine", machine)
    for name, codebook in model.codebooks.items():
        arrays |= arrays_of(name, codebook) | arrays_of(name, codebook.projection)
        arrays[f"references/{name}"] = machine.references[name]
    write_archive(path, header, arrays)
