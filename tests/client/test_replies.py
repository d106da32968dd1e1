import pytest

from memcore import MemcoreError
from memcore.client.replies import items_in

ANSWER = '{"memories": [{"text": "A"}]}'


@pytest.mark.parametrize(
    "reply",
    [
        ANSWER,
        f"```json\n{ANSWER}\n```\nAnything else?",
        f'<think>{{"memories": []}}</think>{ANSWER}',
        f'I am to give {{"memories": [{{"text": "..."}}]}}, see [1] and {{x}}. So:\n{ANSWER}',
        '[{"text": "A"}]',
        'Here: ["A"]',
        'As in [1]:\n```\n["A"]\n```',
        '{"text": "A"}',
        '{"memories": {"text": "A"}}',
        '{"memories": ["A", 7]}',
        f'{{"result": {ANSWER}}}',
    ],
)
def test_the_list_is_found(reply):
    assert items_in(reply, "memories") == [{"text": "A"}]


@pytest.mark.parametrize("reply", ["[]", '{"memories": []}', '{"memories": null}'])
def test_an_empty_answer_is_good(reply):
    assert items_in(reply, "memories") == []


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "I cannot help with that [1]",
        "- [ ] log in",
        '{"error": "quota", "details": []}',
        f"<think>Perhaps {ANSWER}, or",
        '{"memories": [{"text": "A", "when": ["cue"]}, {"te',
        '[{"text": "A", "when": ["cue"]}, {"te',
        pytest.param("[" * 5000, id="deep"),
    ],
)
def test_anything_else_is_no_answer(reply):
    with pytest.raises(MemcoreError, match="not the JSON"):
        items_in(reply, "memories")
