"""Events out: publishing and subscribing over ZeroMQ."""

from posecue.messaging.publisher import Publisher
from posecue.messaging.subscription import Subscription, subscribe

__all__ = ["Publisher", "Subscription", "subscribe"]
