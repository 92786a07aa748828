"""Starts everything that a config asks for around the cameras."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager

from posecue.errors import UsageError
from posecue.log import EventLog, default_log_path
from posecue.messaging import Publisher
from posecue.messaging.publisher import check_publishing
from posecue.monitoring.config import Config
from posecue.monitoring.evidence_folder import EvidenceFolder
from posecue.monitoring.plans import Plan
from posecue.monitoring.watching import Watch

_log = logging.getLogger(__name__)


def check_services(config: Config) -> None:
    """Raises UsageError for what can be seen to be wrong without starting anything."""
    check_publishing(config.publish, config.keys, config.unprotected)
    if config.http:
        from posecue.web.addresses import split_address

        split_address(config.http.address)
    if config.mqtt:
        try:
            from posecue.monitoring.mqtt import check_mqtt
        except ModuleNotFoundError:
            raise UsageError("MQTT needs an extra: pip install 'posecue[mqtt]'") from None
        check_mqtt(config.mqtt)


@contextmanager
def running(config: Config, plans: Sequence[Plan]) -> Iterator[Watch]:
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
        if any(plan.snapshots or plan.tape for plan in plans):
            folder = stack.enter_context(closing(_evidence_folder(config)))
        watch = Watch(plans, publisher, folder)
        if config.http:
            from posecue.web.site import open_site

            watch.outlets.append(stack.enter_context(open_site(config.http, plans)))
        if config.mqtt:
            from posecue.monitoring.mqtt import MqttOutlet

            cameras = {plan.source.name: plan.actions for plan in plans}
            watch.outlets.append(stack.enter_context(closing(MqttOutlet(config.mqtt, cameras))))
        _log.info("publishing on %s", publisher.endpoint)
        yield watch


def _evidence_folder(config: Config) -> EvidenceFolder:
    log = config.log_path or default_log_path(config.publish)
    folder = config.evidence.folder or log.with_name(f"{log.stem}-evidence")
    return EvidenceFolder(folder, config.evidence.most_megabytes * 1e6)
