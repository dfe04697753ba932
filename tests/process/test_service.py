import operator
from functools import partial

import pytest

from tremaux.process.service import Service, Services
from tremaux.process.supervisor import ChildEnded
from tremaux.robot.errors import InputError, RobotFault


def doubler():
    return Service(partial(partial, operator.mul, 2))


def test_a_service_is_kept_until_it_ends_and_none_starts_after_close():
    services = Services()
    with services.threads(1):
        first = services.get("key", doubler)
        assert first.ask(b"ab" * 10**6) == b"ab" * 2 * 10**6
        assert services.get("key", doubler) is first
        first.kill()
        with pytest.raises(ChildEnded, match="was killed"):
            first.ask(1)
        second = services.get("key", doubler)
        assert second.ask(21) == 42
    assert second.ending
    with pytest.raises(RobotFault, match="stopped"):
        services.get("key", doubler)


def test_a_service_that_cannot_be_made_says_why():
    with pytest.raises(InputError, match="invalid literal"):
        Services().get("key", lambda: Service(partial(int, "x")))
