import pytest
from support import ids

from memcore import MemcoreError, Memory


def test_a_workspace_reaches_only_its_projects_and_each_line_shows_its_scope(world, memory):
    api, outsider = world.folder("api"), world.folder("outsider")
    assert "anchor" in world.run("workspace", "join", "shop").err
    for folder in (world.app, api):
        world.ok("anchor", folder.name, "--cwd", folder)
        world.ok("workspace", "join", "shop", "--cwd", folder)
    memory.capture("Invoices are numbered per tenant", scope="workspace")
    memory.capture("Invoices are rendered as PDF")
    assert ids(Memory(api).replay("invoices").recalled) == ["w1"]
    entry_lines = memory.replay("invoices").text.splitlines()[2:4]
    labels = [line.partition("]")[0] for line in entry_lines]
    assert {label.split()[-1] for label in labels} == {"workspace", "project"}
    with pytest.raises(MemcoreError, match="no workspace"):
        Memory(outsider).capture("x", scope="workspace")
    world.ok("workspace", "leave", "--cwd", api)
    assert Memory(outsider).replay("invoices").recalled == []
    assert Memory(api).replay("invoices").recalled == []


def test_personal_entries_are_sent_in_every_folder_but_not_to_tenants(world, memory):
    memory.capture("I prefer tabs for indentation", scope="personal")
    elsewhere = Memory(world.folder("elsewhere"))
    assert "user personal] I prefer tabs" in elsewhere.replay("fix the indentation").text
    assert Memory(project="tenant").replay("fix the indentation").text == ""


def test_projects_lists_sizes_and_marks_folders_that_are_gone(world, memory):
    gone = world.folder("gone")
    Memory(gone).capture("A note")
    gone.rmdir()
    memory.capture_many([{"text": "One"}, {"text": "Two"}])
    listed = world.ok("projects")
    projects = {project["folders"][0]: project for project in listed}
    assert len(listed) == 2
    assert projects[str(gone)]["entries"] == 1
    assert projects[str(gone)]["gone"]
    assert projects[str(world.app)]["entries"] == 2
    assert not projects[str(world.app)]["gone"]
    assert f"{gone} (gone)" in world.run("projects").out
