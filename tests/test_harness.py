from support import texts

from memcore import harness


def test_the_harness_functions_do_what_the_library_does(world):
    other = world.folder("other")
    harness.do_capture(other, "Install with npm")
    harness.do_supersede(other, "p1", "Install with pnpm")
    assert harness.do_migrate(world.app, other)["copied"] == 2
    assert texts(harness.do_list(world.app)) == ["Install with pnpm"]
    assert "pnpm" in harness.do_replay(world.app, "how do I install it")
    assert harness.do_replay(None, None) == ""
    assert harness.do_replay("\0", "x") == ""
