"""Runs `posecue watch` through random faults, and fails unless no event was lost or repeated."""

import random
import statistics
import sys
import time
from argparse import ArgumentParser, Namespace
from collections import Counter
from contextlib import closing
from pathlib import Path
from tempfile import mkdtemp

import psutil

from posecue.log import Query, search_file
from speed.rtsp_cameras import require_programs

from .rig import Program, Rig

_FAULTS = (
    "server frozen",
    "server killed",
    "subscriber stalled",
    "subscriber restarted",
    "watch killed",
)
# `watch` is killed only in this first share, since a leak shows only in a process that lives on.
_KILLING_SHARE = 0.4
_CALM_SECONDS = 15
_MOST_GROWTH = 1.1

Usage = tuple[float, int, int]
"""Megabytes, threads and file handles."""


def main() -> None:
    parser = ArgumentParser(prog="tools/soak", description=__doc__)
    parser.add_argument("--minutes", type=float, default=20)
    parser.add_argument("--faults", type=int, default=100)
    parser.add_argument("--cameras", type=int, default=8)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    require_programs()
    folder = Path(mkdtemp(prefix="posecue-soak-"))
    print(f"Logs and evidence stay in {folder}", file=sys.stderr)
    with closing(Rig(folder, arguments.cameras)) as rig:
        faults, usages = _soak(rig, arguments)
        rig.watch.process.terminate()
        status = rig.watch.process.wait(5)
        time.sleep(1)
        rows = [*_delivery(rig), *_flatness(usages)]
    crashes = rig.watch.starts - 1 - faults["watch killed"] + (status != 0)
    rows.append(("Times that `watch` died by itself", crashes, not crashes))
    print("| Measure | Result |\n|---|---|")
    print(f"| Faults | {', '.join(f'{faults[name]} {name}' for name in _FAULTS)} |")
    for name, value, is_right in rows:
        print(f"| {name} | {value}{'' if is_right else ' FAILED'} |")
    sys.exit(not all(is_right for *_, is_right in rows))


def _soak(rig: Rig, arguments: Namespace) -> tuple[Counter[str], list[Usage]]:
    """The faults made, and the last `watch` process's usage each second."""
    rng, seconds = random.Random(arguments.seed), 60 * arguments.minutes
    due = sorted(rng.uniform(5, seconds - _CALM_SECONDS) for _ in range(arguments.faults))
    faults, usages, began, calm_from = Counter[str](), list[Usage](), time.monotonic(), 0.0
    while (now := time.monotonic() - began) < max(seconds, calm_from + _CALM_SECONDS) or due:
        for program in rig.programs:
            program.tend()
        if due and now >= due[0]:
            fault = rng.choice(_FAULTS if now < _KILLING_SHARE * seconds else _FAULTS[:-1])
            if (victim := _victim(rig, fault, rng)).is_well:
                is_freeze = fault.endswith(("frozen", "stalled"))
                length = rng.uniform(2, 20) if is_freeze else rng.uniform(0, 5)
                (victim.freeze if is_freeze else victim.kill)(length)
                faults[fault] += 1
                calm_from = max(calm_from, now + length)
                due.pop(0)
        if not rig.watch.is_well:
            usages.clear()
        elif rig.watch.process.poll() is None:
            process = psutil.Process(rig.watch.process.pid)
            usages.append(
                (process.memory_info().rss / 1e6, process.num_threads(), process.num_fds())
            )
        time.sleep(1)
    return faults, usages


def _victim(rig: Rig, fault: str, rng: random.Random) -> Program:
    victims = {"server": rng.choice(rig.servers), "subscriber": rig.subscriber, "watch": rig.watch}
    return victims[fault.split()[0]]


def _delivery(rig: Rig) -> list[tuple[str, object, bool]]:
    logged, received = list(search_file(rig.log, Query())), rig.received()
    keys = [(event.position, event.type, event.id) for event in logged]
    heard = [(event["position"], event["type"], event["id"]) for event in received]
    missed, repeated = len(set(keys) - set(heard)), len(heard) - len(set(heard))
    stories: dict[str, list[str]] = {}
    for event in logged:
        stories.setdefault(event.id, []).append(event.type)
    unpaired = sum(story != ["start", "end"] for story in stories.values())
    return [
        ("Events logged", len(logged), bool(logged)),
        ("Ends written by the run after a kill", sum(e.interrupted for e in logged), True),
        ("Missed, and repeated, by the subscriber", f"{missed}, {repeated}", keys == heard),
        ("Actions without one `start` and then one `end`", unpaired, not unpaired),
    ]


def _flatness(usages: list[Usage]) -> list[tuple[str, object, bool]]:
    """Medians of four stretches. The first is the warming up."""
    rows, quarter = list[tuple[str, object, bool]](), len(usages) // 4
    for index, name in enumerate(("Memory in MB", "Threads", "File handles")):
        values = [usage[index] for usage in usages]
        medians = [statistics.median(values[n * quarter :][:quarter]) for n in range(4)]
        title = f"{name}, by quarters of the last run's {len(usages) / 60:.0f} minutes"
        is_flat = medians[-1] <= _MOST_GROWTH * medians[1]
        rows.append((title, ", ".join(f"{value:.0f}" for value in medians), is_flat))
    return rows


if __name__ == "__main__":
    main()
