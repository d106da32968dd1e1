"""What a trial of the console found, through the calls that its page makes."""

import pytest
from support import ids

from memcore import MemcoreError
from memcore.console.api import Api


@pytest.fixture
def call(memory):
    api = Api(memory)
    return lambda name, **request: api.call(name, request)


@pytest.fixture
def outdated_proposal(memory, agent):
    """g2 would replace g1, which has been corrected to g3 since."""
    memory.capture("Never push", kind="redline", on="run:git push", block=True)
    agent.supersede("g1", "Push when asked")
    memory.supersede("g1", "Never push to main")


@pytest.mark.parametrize("is_rejected", [False, True])
def test_a_proposal_is_deleted_alone(call, memory, outdated_proposal, is_rejected):
    if is_rejected:
        memory.reject("g2")
    assert ids(call("wordings", id="g2")) == ["g2"]
    assert call("purge", id="g2")["purged"] == ["g2"]
    assert memory.get("g3").blocks


def test_an_old_wording_can_be_deleted_alone(call, outdated_proposal):
    assert call("purge", id="g1", alone=True)["purged"] == ["g1"]


def test_a_deletion_says_that_it_lifted_a_block(call, outdated_proposal):
    assert "`git push` was lifted" in call("purge", id="g1")["blocking"]
