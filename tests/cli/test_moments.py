import time
from datetime import datetime

import pytest

from posecue.cli.moments import unix_time
from posecue.errors import UsageError


def test_times_as_people_type_them():
    assert unix_time("2 h ago") == pytest.approx(time.time() - 7200, abs=5)
    assert unix_time("1801011200.5") == 1801011200.5
    assert unix_time("2027-01-31 14:30Z") == 1801405800
    assert unix_time("2027-01-31", day_end=True) == pytest.approx(
        datetime(2027, 2, 1).timestamp(), abs=1e-3
    )
    assert all(0 <= time.time() - unix_time(clock) <= 25 * 3600 for clock in ("0:00", "23:59"))


@pytest.mark.parametrize("text", ["1801011200000", "01/02/2027", "25:00", "2027", ""])
def test_an_unclear_time_is_refused(text):
    with pytest.raises(UsageError):
        unix_time(text)
