import pytest
import torch
from click.testing import CliRunner

from cdss.cli.train import train
from tests.films import labelled_films


@pytest.fixture(scope="session", autouse=True)
def one_thread():
    """Tests run side by side, where more threads only spin."""
    torch.set_num_threads(1)


@pytest.fixture(scope="session")
def run_training():
    def run(folder, *options):
        arguments = [folder, "--out", folder / "run", "--folds", 2, "--progress", *options]
        return CliRunner().invoke(train, list(map(str, arguments)), catch_exceptions=False)

    return run


@pytest.fixture(scope="session")
def watcher_file(tmp_path_factory, run_training):
    """Our own recipe, trained by the command on four rendered videos that have no sound."""
    folder = labelled_films(tmp_path_factory.mktemp("films"), 4)
    result = run_training(folder, "default", "--epochs", 8)
    assert result.exit_code == 0, result.output
    return folder / "run/watcher.safetensors"
