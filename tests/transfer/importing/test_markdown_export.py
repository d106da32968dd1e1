import pytest
from hypothesis import given
from hypothesis import strategies as st

from memcore.messages import speaking
from memcore.transfer import markdown_escapes
from memcore.transfer.importing import reasons

TEXT = "Wrap <b> tags.\n\n- Even here:\n  ```\n  a > b\n  ```"


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("field", ["text", "kind", "when", "on", "tags", "status", "date"])
def test_a_markdown_export_is_read_back(world, memory, language, field):
    memory.capture(TEXT, "lesson", when=["bold", "markup"], on=["path:*.html"], tags=["web"])
    memory.supersede(memory.capture("Use Yarn.").entry.id)
    with speaking(language):
        path = world.file("export.md", memory.export("markdown"))
    other = world.memory(world.folder("other"))
    other.import_files(path)
    there, here = (
        [getattr(entry, field) for entry in one.list(all=True)] for one in (other, memory)
    )
    assert there == here


@pytest.mark.parametrize("language", ["en", "zh"])
def test_text_that_looks_like_the_exports_own_marks_is_read_back(world, memory, language):
    fields = {
        "text": r"Write &lt; or &amp;lt; and never <, and !\[a](b) in place of ![a](b)",
        "when": ["cd web; make", "a < b", "cost · margin", "约翰·史密斯"],
        "on": ["path:a · b/*", "run:make"],
        "tags": ["east · west"],
    }
    memory.capture(**fields)
    memory.supersede("p1", reason="#12 fixed it")
    with speaking(language):
        path = world.file("export.md", memory.export("markdown"))
    other = world.memory(world.folder("other"))
    other.import_files(path)
    assert {name: other.get("p1")[name] for name in fields} == fields
    assert other.get("p1").reason == "#12 fixed it"


@pytest.mark.parametrize(
    "text", ["build:\n\tgo build ./...", "上午\u3000九点开会", "A break  \nof 5\xa0km\n \nends"]
)
def test_spacing_is_read_back(world, memory, text):
    saved = memory.capture(text).entry.text
    path = world.file("export.md", memory.export("markdown"))
    other = world.memory(world.folder("other"))
    other.import_files(path)
    assert other.get("p1").text == saved == text


@pytest.mark.parametrize("reason", [reasons.UNDONE, reasons.EDITED, reasons.GONE, "We moved"])
def test_a_retired_entry_arrives_once_whatever_its_reason(world, memory, reason):
    memory.supersede(memory.capture("Use Yarn.").entry.id, reason=reason)
    path = world.file("export.md", memory.export("markdown"))
    other = world.memory(world.folder("other"))
    other.import_files(path)
    assert other.import_files(path)["batch"] is None
    assert [entry.status for entry in other.list(all=True)] == ["retired"]


MARKS = st.sampled_from([*"&<![\\· \t\xa0a", "amp;", "lt;", "bsol;", "middot;", "nbsp;", "#32;"])


@given(st.lists(st.lists(MARKS).map("".join), min_size=1))
def test_any_items_come_back_from_their_line_which_has_no_html_or_image(items):
    line = markdown_escapes.joined(items)
    assert markdown_escapes.split(line) == items
    assert "<" not in line
    assert "![" not in line


@pytest.mark.parametrize(
    ("was_retired", "include_purged", "statuses"),
    [(False, False, ["proposed"]), (True, False, []), (False, True, ["active"])],
)
def test_only_the_user_puts_a_purged_text_in_force_again(
    world, memory, was_retired, include_purged, statuses
):
    memory.capture("The supplier's contact is at the north kiln")
    if was_retired:
        memory.supersede("p1")
    path = world.file("export.md", memory.export("markdown"))
    memory.purge("p1")
    memory.import_files(path, include_purged=include_purged)
    assert [entry.status for entry in memory.list(all=True)] == statuses


@pytest.mark.parametrize("language", ["en", "zh"])
def test_kinds_and_a_redlines_project_are_read_back(world, memory, agent, language):
    memory.capture("Returns need a receipt", "redline", scope="project")
    agent.capture("Give no credit", "redline")
    memory.supersede(memory.capture("Stock the old teapot", "decision").entry.id)
    with speaking(language):
        path = world.file("export.md", memory.export("markdown"))
    assert memory.import_files(path)["batch"] is None
    other = world.memory(world.folder("other"))
    other.import_files(path)
    assert {entry.text: (entry.kind, entry.scope) for entry in other.list(all=True)} == {
        entry.text: (entry.kind, entry.scope) for entry in memory.list(all=True)
    }
