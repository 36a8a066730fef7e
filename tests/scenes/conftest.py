import pytest

from runner import Runner


@pytest.fixture
def scree(tmp_path):
    return Runner(tmp_path)


def pytest_configure(config):
    config.addinivalue_line("markers", "long: left out under the sanitizers; a shorter test runs the same code")
