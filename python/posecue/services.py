"""Starts everything that a config asks for around the cameras."""

import logging
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from posecue.defaults import DEFAULT_HTTP_ADDRESS
from posecue.errors import PosecueError, UsageError
from posecue.execution import check_scheduler
from posecue.log import EventLog, default_log_path
from posecue.messaging import Publisher
from posecue.messaging.publisher import check_publishing
from posecue.monitoring.config import Config
from posecue.monitoring.evidence_folder import EvidenceFolder
from posecue.monitoring.plans import Plan
from posecue.monitoring.watching import Watch
from posecue.names import printable_path
from posecue.video.paths import path_exists

_log = logging.getLogger(__name__)


def check_services(config: Config) -> None:
    """Raises UsageError for what can be seen to be wrong without starting anything."""
    check_publishing(config.publish, config.keys, config.unprotected)
    if config.log.enabled and config.log.path and config.log.path.is_dir():
        raise UsageError(f"{printable_path(config.log.path)} is a folder; the log is a file")
    if config.scheduler is not None:
        check_scheduler(config.scheduler)
    if config.http:
        from posecue.web.addresses import split_address

        split_address(config.http.address or DEFAULT_HTTP_ADDRESS)
    if config.mqtt:
        try:
            from posecue.monitoring.mqtt import check_mqtt
        except ModuleNotFoundError:
            raise UsageError("MQTT needs an extra: pip install 'posecue[mqtt]'") from None
        check_mqtt(config.mqtt)


def check_folders(config: Config, plans: Sequence[Plan]) -> None:
    """Raises PosecueError for a folder that could not be written. `watch` itself would go on."""
    folders = [config.log_path.parent] if config.log_path else []
    if any(plan.has_evidence for plan in plans):
        folders.append(_evidence_path(config))
    for folder in folders:
        nearest = next(path for path in (folder, *folder.absolute().parents) if path_exists(path))
        if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
            raise PosecueError(f"{printable_path(folder)} cannot be written to")


@contextmanager
def running(
    config: Config,
    plans: Sequence[Plan],
    hint: str = "",
    should_stop: Callable[[], bool] = lambda: False,
) -> Iterator[Watch]:
    """`hint` is shown on the live page. `should_stop` ends the wait for a scheduler."""
    check_services(config)
    with ExitStack() as stack:
        log = stack.enter_context(EventLog(config.log_path, config.log))
        publisher = Publisher(
            config.publish,
            log,
            keys=config.keys,
            unprotected=config.unprotected,
            recovery_port=config.recovery_port,
        )
        stack.enter_context(publisher)
        folder = None
        if any(plan.has_evidence for plan in plans):
            folder = EvidenceFolder(_evidence_path(config), config.evidence.most_megabytes * 1e6)
            stack.callback(folder.close)
        roster = None
        if config.scheduler is not None:
            from posecue.monitoring.cluster.roster import Roster

            roster = Roster(config.scheduler, folder)
            stack.enter_context(closing(roster.connection)).open(should_stop)
        watch = Watch(plans, publisher, folder, roster)
        if config.http:
            from posecue.web.site import open_site

            watch.address = stack.enter_context(open_site(config.http, watch, log, hint))
        if config.mqtt:
            from posecue.monitoring.mqtt import MqttOutlet

            outlet = stack.enter_context(closing(MqttOutlet(config.mqtt, watch.actions)))
            watch.outlets.append(outlet)
        _log.info("publishing on %s", publisher.endpoint)
        yield watch


def _evidence_path(config: Config) -> Path:
    log = config.log_path or default_log_path(config.publish)
    return config.evidence.folder or log.with_name(f"{log.stem}-evidence")
