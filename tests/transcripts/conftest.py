import pytest

from recognition.transcripts import read_transcript
from tests.transcripts.tools import save


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("transcripts")

    def read(content, name="case.csv"):
        utterances = read_transcript(save(folder / name, content), name).utterances
        return [(utterance.start, utterance.end, utterance.text) for utterance in utterances]

    return read
