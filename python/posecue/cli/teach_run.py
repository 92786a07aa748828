"""The work of `posecue teach`."""

import shlex
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing

from posecue.cli.output import print_json, print_line, print_live, report
from posecue.cli.progress import StageBar
from posecue.cli.tables import print_table
from posecue.errors import VideoError
from posecue.monitoring.config import Config, LogConfig
from posecue.monitoring.plans import Plan
from posecue.services import running
from posecue.teaching.lesson import Cancelled, Outcome, learn_again
from posecue.teaching.requests import Request
from posecue.teaching.session import Session
from posecue.teaching.workbook import Workbook
from posecue.video.sources import parse_sources

# Any free port and no log, so that a `watch` that is running is not in the way.
_CONFIG = Config(publish="tcp://127.0.0.1:*", log=LogConfig(enabled=False))


def list_actions(workbook: Workbook, as_json: bool) -> None:
    workbook.check_exists()
    actions = [
        {"action": a.name, "taught": bool(a.likeness), "clips": len(workbook.clips(a.name))}
        for a in workbook.model().actions
    ]
    if not as_json:
        rows = [
            [str(a["action"]), "yes" if a["taught"] else "no", str(a["clips"])] for a in actions
        ]
        return print_table(workbook.name, ["action", "taught", "clips"], rows)
    for action in actions:
        print_json(action)


def remove_action(workbook: Workbook, name: str) -> None:
    workbook.remove(name)
    kept = f"; its clips stay in {workbook.clips_folder}" if workbook.clips(name) else ""
    report(f"removed {name} from {workbook.name}{kept}")


def teach_again(
    workbook: Workbook, name: str, as_json: bool, should_stop: Callable[[], bool]
) -> None:
    def progress(stage: str, share: float) -> None:
        if should_stop():
            raise Cancelled
        bar(stage, share)

    workbook.check_exists()
    with StageBar() as bar:
        outcome = learn_again(workbook, name, progress)
    _print_outcome(outcome, workbook, as_json)


def teach_live(
    workbook: Workbook,
    request: Request,
    source: str,
    then_watch: bool,
    as_json: bool,
    should_stop: Callable[[], bool],
) -> None:
    plan = Plan(parse_sources([source])[0], workbook.model(), workbook.path)
    with running(_CONFIG, [plan]) as watch, ThreadPoolExecutor(1) as pool, StageBar() as bar:
        [camera] = watch.cameras
        session = Session(request, workbook, camera, lambda step: bar(step.text, step.share))

        def teach() -> None:
            outcome = session.run()
            camera.plan = plan.with_model(outcome.model, workbook.path)
            bar.close()
            _print_outcome(outcome, workbook, as_json)
            if then_watch and not camera.has_ended:
                report("detecting now, so try it; Ctrl-C stops")

        def is_over() -> bool:
            return should_stop() or (lesson.done() and (not then_watch or bool(lesson.exception())))

        lesson = pool.submit(teach)
        try:
            # A file plays only once, so it must not start before the lesson is looking.
            while not (camera.taps or should_stop() or wait([lesson], 0.01).done):
                pass
            with closing(watch.outcomes(is_over)) as outcomes:
                for outcome in outcomes:
                    if isinstance(outcome, VideoError):
                        raise outcome
                    if lesson.done() and not lesson.exception():
                        print_live(outcome, as_json)
            # A file may end long before the training does.
            while not (should_stop() or wait([lesson], 0.1).done):
                pass
        finally:
            session.cancel()
        lesson.result()


def _print_outcome(outcome: Outcome, workbook: Workbook, as_json: bool) -> None:
    if as_json:
        facts = {"action": outcome.action, "clips": outcome.clips, "model": workbook.name}
        print_json({"type": "taught", **facts, "left_out_score": outcome.left_out_score})
    else:
        print_line(str(outcome))
    report(f"use it with: posecue watch 0 --model {shlex.quote(workbook.name)}")
