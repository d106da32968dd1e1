"""Every message exists in both languages, and the source and the catalogue agree."""

import ast
import json
import pickle
import re
from pathlib import Path
from string import Formatter

import pytest
from support import ROOT

from memcore import MemcoreError, cli, messages

CATALOGUE = {
    f"{path.stem}.{name}": wordings
    for path in sorted(Path(messages.FOLDER).glob("*.json"))
    for name, wordings in json.loads(path.read_bytes()).items()
}
SOURCE_TREES = [ast.parse(path.read_bytes()) for path in (ROOT / "memcore").rglob("*.py")]
NODES = [node for tree in SOURCE_TREES for node in ast.walk(tree)]
STRINGS = {node.value for node in NODES if isinstance(node, ast.Constant)}
for declaration in (*ROOT.glob("adapters/*.json"), *ROOT.glob("seeds/*.json")):
    STRINGS.update(re.findall(r'"([\w.]+)"', declaration.read_text("utf-8")))
TAKING_A_CODE = ("say", "usage_error", "MemcoreError", "BusyError", "SecretError", "GitError")


def placeholders(wording):
    return {name for _, name, _, _ in Formatter().parse(wording) if name is not None}


def calls_with_a_code():
    for node in NODES:
        if isinstance(node, ast.Call) and node.args and isinstance(node.args[0], ast.Constant):
            name = getattr(node.func, "id", None) or getattr(node.func, "attr", None)
            if name in TAKING_A_CODE:
                yield node.args[0].value, node


def has_chinese(text):
    return bool(re.search("[\u3000-\u9fff\uff00-\uffef]", text))


def test_every_message_has_both_languages():
    assert [code for code, wordings in CATALOGUE.items() if set(wordings) != {"en", "zh"}] == []


def test_no_translation_is_a_copy_of_the_english():
    sentences = {code: both for code, both in CATALOGUE.items() if len(both["en"].split()) > 1}
    assert [code for code, both in sentences.items() if not has_chinese(both["zh"])] == []


def test_both_languages_have_the_same_placeholders():
    differing = [
        code
        for code, both in CATALOGUE.items()
        if placeholders(both["en"]) != placeholders(both["zh"])
    ]
    assert differing == []


def test_every_code_in_the_source_is_in_the_catalogue():
    assert [code for code, _ in calls_with_a_code() if code not in CATALOGUE] == []


def test_every_call_fills_its_placeholders():
    unfilled = []
    for code, call in calls_with_a_code():
        given = {keyword.arg for keyword in call.keywords}
        spreads_a_dict = None in given
        if not spreads_a_dict and not placeholders(CATALOGUE[code]["en"]) <= given:
            unfilled.append(code)
    assert unfilled == []


def test_every_message_is_used():
    """In an area whose codes are put together as the program runs, any message may be."""
    computed_areas = {"console"}  # the page looks these up
    for text in STRINGS:
        if isinstance(text, str) and re.fullmatch(r"\w+\.(\w+[. ])?", text):
            computed_areas.add(text.partition(".")[0])
    unused = [code for code in CATALOGUE if code not in STRINGS]
    assert [code for code in unused if code.partition(".")[0] not in computed_areas] == []


def test_every_word_that_the_console_asks_for_is_there():
    from memcore.console import api

    scripts = "".join(path.read_text("utf-8") for path in ROOT.glob("memcore/console/static/*.js"))
    assert set(re.findall(r'say\("([\w. ]+)"', scripts)) <= api.words().keys()


@pytest.mark.parametrize(
    ("variables", "language"),
    [
        ({"LANG": "zh_CN.UTF-8"}, "zh"),
        ({"LANG": "zh_CN.UTF-8", "LC_ALL": "en_GB.UTF-8"}, "en"),
        ({"LANG": "en_US.UTF-8", "LC_MESSAGES": "zh_TW.UTF-8"}, "zh"),
        ({"LANG": "de_DE.UTF-8"}, "en"),
    ],
)
def test_the_locale_chooses_the_language(monkeypatch, variables, language):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert messages.language() == language


def test_a_refusal_has_the_same_code_in_chinese(memory, monkeypatch):
    monkeypatch.setenv("LANG", "zh_CN.UTF-8")
    with pytest.raises(MemcoreError) as refusal:
        memory.capture("")
    assert refusal.value.code == "entry.empty"
    assert not re.search("[a-z]", str(refusal.value))


def test_a_refusal_keeps_its_code_on_the_way_from_another_process():
    refusal = pickle.loads(pickle.dumps(MemcoreError("entry.not_found", id="p9")))
    assert refusal.code == "entry.not_found"
    assert "p9" in str(refusal)


def test_a_program_that_asks_for_json_is_given_the_code(world):
    assert world.run("show", "p9", "--json").err.endswith(" [entry.not_found]\n")


@pytest.mark.parametrize("name", cli.COMMANDS)
def test_every_command_has_help_in_chinese(world, monkeypatch, name):
    monkeypatch.setenv("LANG", "zh_CN.UTF-8")
    done = world.run(*name.split(), "--help")
    assert done.status == 0
    assert CATALOGUE[f"help.{name}"]["zh"][:8] in done.out
