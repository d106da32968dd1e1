"""A file that an earlier release imported is imported again."""

import pytest
from support import texts

from memcore.transfer.importing import notes
from memcore.transfer.importing.contents import Contents, Piece

# A file, and the lines and text of each entry that it used to give. The last one is a rule.
EARLIER = {
    "lead-in": (
        "## Git\n\n- Never:\n- Amend a tag.",
        [((3, 3), "Git: Never:"), ((4, 4), "Git: Amend a tag.")],
    ),
    "split": ("Be brief.\n§\nWork offline.", [((1, 3), "Be brief. § Work offline.")]),
    "joined": (
        "Never:\n- Push.\n\nUse tabs.",
        [((2, 2), "Never: Push."), ((4, 4), "Use tabs.")],
    ),
    "scope": ("---\ninclusion: manual\n---\nSkip CI.", [((4, 4), "Skip CI.")]),
    "heading": ("## In C#\n\nUse tabs.", [((3, 3), "In C: Use tabs.")]),
    "tag": ("<a>\n- Sign tags.\n</a>", [((2, 3), "Sign tags. </a>")]),
    "record": (
        "# ADR\n\nStatus: accepted\n\n## Rationale\n\nUse Go.",
        [((7, 7), "ADR › Rationale: Use Go.")],
    ),
    "chinese": ("## 发布\n周末不发布\n回滚要审批", [((2, 3), "发布: 周末不发布回滚要审批")]),
    "chinese item": ("- 周末不发布\n  回滚要审批", [((1, 2), "周末不发布回滚要审批")]),
    "mixed item": ("- 不要改 lock\n  回滚要审批", [((1, 2), "不要改 lock 回滚要审批")]),
    "stock title": ("# CLAUDE.md\n\nUse tabs.", [((3, 3), "CLAUDE.md: Use tabs.")]),
    "exception": (
        "- Never rebase.\n- Unless asked.",
        [((1, 1), "Never rebase."), ((2, 2), "Unless asked.")],
    ),
    "korean": ("탭 사용\n공백 금지", [((1, 2), "탭 사용공백 금지")]),
}


@pytest.fixture(params=EARLIER)
def path(request, world, memory, monkeypatch):
    text, earlier = EARLIER[request.param]
    contents = Contents("markdown")
    contents.pieces = [Piece(lines, {"text": text}) for lines, text in earlier]
    path = world.file("notes.md", text)
    with monkeypatch.context() as patch:
        patch.setattr(notes, "read", lambda *_: contents)
        memory.import_files(path)
    return path


def test_the_new_wording_replaces_the_old(memory, path):
    pieces = notes.read(path.read_text("utf-8"), str(path), "", "markdown").pieces
    memory.import_files(path)
    assert texts(memory.list()) == [piece.fields["text"] for piece in pieces]


def test_an_undo_brings_the_old_wording_back(memory, path):
    before = texts(memory.list())
    memory.undo_import(memory.import_files(path)["batch"])
    assert texts(memory.list()) == before


@pytest.mark.parametrize("removal", ["supersede", "purge"])
def test_what_the_user_removed_does_not_come_back(memory, path, removal):
    getattr(memory, removal)(memory.list()[-1].id)
    before = texts(memory.list())
    memory.import_files(path)
    assert texts(memory.list()) == before
