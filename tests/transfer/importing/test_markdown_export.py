import pytest

from memcore.messages import speaking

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
