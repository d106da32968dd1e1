import pytest
from transcript_rows import Transcript

from memcore.storage import conversations


@pytest.fixture(autouse=True)
def no_real_host(hosts):
    pass


@pytest.fixture
def talk(world):
    """Begins a conversation with one turn, and notes it as the hook would."""

    def begin(said, host="claude", folder=None):
        transcript = Transcript(world, host)
        caller = world.memory(folder).caller
        mark = caller.project().conversations_mark
        conversations.note(caller.home, mark, host, str(transcript.path))
        return transcript.user(said).assistant("Understood.")

    return begin
