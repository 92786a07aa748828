import pytest

from posecue import _core


@pytest.fixture(params=_core.simd_targets())
def target(request):
    return request.param
