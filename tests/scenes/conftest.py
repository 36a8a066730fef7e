import pytest

from runner import Runner


def pytest_addoption(parser):
    parser.addoption("--device", help="runs every scene on it, and skips those that it refuses")
    parser.addoption("--ranks", type=int, help="likewise, on so many ranks")


@pytest.fixture
def scree(tmp_path, request):
    runner = Runner(tmp_path, request.config.getoption("--device"), ranks=request.config.getoption("--ranks"))
    runner.skips_refusals = True
    return runner


def pytest_configure(config):
    config.addinivalue_line("markers", "long: left out under the sanitizers; a shorter test runs the same code")
    config.addinivalue_line("markers", "full: run by scripts/validate alone; a shorter test runs the same code")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.name.startswith("validate_"):
            item.add_marker("full")
