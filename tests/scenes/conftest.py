import pytest

from runner import Runner


@pytest.fixture
def scree(tmp_path):
    return Runner(tmp_path)
