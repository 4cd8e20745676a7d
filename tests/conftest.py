import runpy
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.fixture(autouse=True)
def private_caches(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.getbasetemp() / "caches"
    monkeypatch.setattr("datasets.config.HF_DATASETS_CACHE", folder)
    monkeypatch.setenv("HF_DATASETS_CACHE", str(folder))
    monkeypatch.setattr("paraform.pipelines.pools.HF_ASSETS_CACHE", folder)


@pytest.fixture(scope="session")
def run_example():
    """Calls an example script's `main` in this process."""

    def run(name, *arguments):
        runpy.run_path(str(EXAMPLES / f"{name}.py"))["main"]([str(argument) for argument in arguments])

    return run
