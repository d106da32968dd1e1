import pytest

from memcore.transfer.importing import notes


def read(text):
    return notes.read(text, "/app/CLAUDE.md", "/app", "markdown")


@pytest.mark.parametrize(
    ("text", "includes"),
    [
        ("@a.md\n@~/b.md @../c.md", [(1, "a.md"), (2, "~/b.md"), (2, "../c.md")]),
        ("Read this\nand @docs/git.md.", [(2, "docs/git.md")]),
        ("- Style: @README", [(1, "README")]),
        ("Write to me@example.com, or run `cat @a.md`.", []),
        ("```\n@a.md\n```\n\n    @b.md", []),
        ("- Like so:\n  ```\n  @a.md\n  ```", []),
        ("<!--\n@a.md\n-->", []),
    ],
)
def test_references_outside_code_are_includes(text, includes):
    assert read(text).includes == includes


def test_a_line_of_references_is_no_entry():
    pieces = read("Use tabs.\n@a.md\n@b.md\n\n- @c.md").pieces
    assert [piece.fields["text"] for piece in pieces] == ["Use tabs."]
