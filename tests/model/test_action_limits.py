import subprocess
import sys
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT

from memcore.model.actions import Action
from memcore.model.actions.triggers import fires, forbids, keys_for, keys_of


def strings_of(pieces, between="", most=12):
    return st.lists(st.sampled_from(pieces), max_size=most).map(between.join)


SYNTAX = [*" \n;&|()<>{}'\"`\\$#*~/=-,\0\ud800é", "$(", "$((", "<<", "EOF", "$'", "@'\n", ";;"]
WORDS = "a b.c db/ .. C: -c -m -i -r -t -C -- -exec {} -Path /c case in esac git rm mv cp cd sed"
PROGRAMS = "sudo env timeout sh eval cmd uv run python find echo cat apply_patch Rename-Item"
LINES = strings_of([*SYNTAX, *(f"{word} " for word in f"{WORDS} {PROGRAMS}".split())], most=30)
PATHS = strings_of(["a", "A", "b.c", "d e", "[a]", "..", "~", ""], "/", 3)
GLOBS = strings_of(
    ["a", "A", "b.c", "d e", "*", "**", "*.c", "[a]", "?", "{a,*.c}", "a,*.c", ".", "~", ""], "/", 3
)
SHARED = ["sudo", "'d e'", "A=1", "npx", "rm", "-rf", "-f", "''", "x/a"]
COMMANDS = strings_of([*SHARED, "git", "Git.exe", "./a", ";"], " ", 4)
PATTERNS = strings_of([*SHARED, "GIT", "a", "x/*", "*", "g*"], " ", 3)
ROOTS = st.sampled_from([None, "/a", "/", "C:\\a"])


@given(LINES | st.text(), GLOBS | LINES, ROOTS)
def test_no_text_raises(text, pattern, root):
    action = Action(text, [text], [text], text, folder=root, root=root)
    for trigger in (f"run:{pattern}", f"path:{pattern}", pattern):
        fires(trigger, action)
        forbids(trigger, action)
        assert all(key.split() == [key] for key in [*keys_of(trigger), *keys_for(action)])


@given(st.lists(GLOBS, min_size=10), st.sampled_from(["cat", "rm -r", "mv x"]), PATHS, ROOTS)
def test_a_glob_that_fires_is_found_by_its_keys(globs, program, path, root):
    action = Action(f"{program} '{path}'", folder=root, root=root)
    for trigger in (f"path:{glob}" for glob in globs):
        assert not fires(trigger, action) or keys_for(action).intersection(keys_of(trigger))


@given(st.lists(PATTERNS, min_size=10), COMMANDS)
def test_a_pattern_that_fires_is_found_by_its_keys(patterns, command):
    action = Action(command, folder=None, root=None)
    for trigger in (f"run:{pattern}" for pattern in patterns):
        assert not fires(trigger, action) or keys_for(action).intersection(keys_of(trigger))


@pytest.mark.parametrize("trigger", ["run:git push", "path:db/**", "path:*.sql", "path:src/b.py"])
def test_keys_leave_out_what_is_unrelated(trigger):
    action = Action("rm -r src2; pytest src/a.py", folder=None, root=None)
    assert keys_for(action).isdisjoint(keys_of(trigger))


def seconds_for(command, trigger="run:x"):
    start = time.perf_counter()
    fires(trigger, Action(command, folder=None, root=None))
    return time.perf_counter() - start


def test_a_long_heredoc_is_skipped():
    assert seconds_for("cat > a <<EOF\n" + "it's (some) text\n" * 60_000 + "EOF") < 0.5


@pytest.mark.parametrize(
    "piece", ["(", "$(", '"$(', "`", "'", "sudo ", "eval ", "A=1 ", "a <<E\n", "a|", "{a,", "a/"]
)
def test_a_long_line_takes_linear_time(piece):
    assert seconds_for(piece * 20_000) < 5


@pytest.mark.parametrize("program", ["rm", "cp", "git push", "sudo make", "x"])
@pytest.mark.parametrize("piece", ["a ", "-f ", "-f a ", "-{n} a "])
def test_many_arguments_take_linear_time(program, piece):
    command = f"{program} " + "".join(piece.format(n=n) for n in range(10_000))
    assert seconds_for(command, f"run:{program} * -f a a * b") < 5


@pytest.mark.parametrize(
    "trigger",
    ["run:" + "*a" * 50 + "b", "path:" + "*?a" * 30 + "b", "path:" + "**/" * 50 + "b"],
)
def test_stars_do_not_backtrack(trigger):
    assert seconds_for(f"touch {'a' * 200}/{'a/' * 200}", trigger) < 1


def test_a_usual_call_loads_nothing_slow():
    code = f"""
import sys
sys.path.insert(0, {str(ROOT)!r})
import memcore.model
before = set(sys.modules)
from memcore.model.actions import Action, triggers
action = Action("git commit -m 'a b' && rm -r db > log", folder=None, root=None)
triggers.fires("run:rm -r x", action)
triggers.keys_for(action), triggers.fires("run:git *", action), triggers.fires("path:*.a", action)
print(sorted({{"re", "typing", "fnmatch", "pathlib"}} & (set(sys.modules) - before)))
"""
    printed = subprocess.run([sys.executable, "-S", "-c", code], capture_output=True, text=True)
    assert printed.stdout.strip() == "[]"
