"""The event log: every start and end, in SQLite."""

from posecue.log.database import default_log_path
from posecue.log.event_log import EventLog, Retention
from posecue.log.search import Query, search_file

__all__ = ["EventLog", "Query", "Retention", "default_log_path", "search_file"]
