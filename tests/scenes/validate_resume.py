import numpy as np
import pytest

from resuming import SCENES, run_with_kills


@pytest.mark.parametrize("name", SCENES)
def test_many_kills(scree, name):
    assert run_with_kills(scree, SCENES[name], np.random.default_rng(), 50) == 50
