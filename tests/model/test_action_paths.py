import pytest

from memcore import Memory
from memcore.model.actions import Action, places
from memcore.model.actions.triggers import fires, forbids, keys_for, keys_of

PATCH = """*** Begin Patch
*** Add File: new.py
+*** Delete File: text.py
*** Update File: old.py
*** Move to: lib/moved.py
*** Delete File: gone.py
*** End Patch"""
PATCHED = ["new.py", "old.py", "lib/moved.py", "gone.py"]


@pytest.fixture
def act(world):
    def action(command="", **given):
        return Action(command, **{"folder": str(world.app), "root": str(world.app), **given})

    (world.app / "db/migrations").mkdir(parents=True)
    (world.app / "db/migrations/1.sql").touch()
    return action


def link(path, target):
    try:
        path.symlink_to(target, target_is_directory=True)
    except (OSError, NotImplementedError):
        pytest.skip("needs symlinks")
    if path.resolve() != target:
        pytest.skip("needs symlinks")


@pytest.mark.parametrize(
    ("command", "edited"),
    [
        ("echo x > a; echo y >>b", ["a", "b"]),
        ("make 2>a &>b", ["a", "b"]),
        ("make >/dev/null 2>&1 >&2 2>$null", []),
        ("echo '>' a; [[ a > b ]]; ((n > 1))", []),
        ("{ ls; } > a", ["a"]),
        ("cat > 'a b' <<EOF\nx > c\nEOF", ["a b"]),
        ("ls | sudo tee -a a b", ["a", "b"]),
        ("sed -i s/x/y/ a b", ["a", "b"]),
        ("sed -i '' -e s/x/y/ a", ["a"]),
        ("sed -i '' s/x/y/ a", ["a"]),
        ("sed -Ei.before s/x/y/ a", ["a"]),
        ("sed -n 1p a", []),
        ("perl -pi -e s/x/y/ a", ["a"]),
        ("perl -Mstrict -ne print a", []),
        ("rm -f -- a -b", ["a", "-b"]),
        ("rm {a,b}.py", ["a.py", "b.py"]),
        ("mv a b", ["b", "a"]),
        ("mv a db", ["db/a", "a"]),
        ("cp a b", ["b"]),
        ("cp x/a new/", ["new/a"]),
        ("cp a b new", ["new/a", "new/b"]),
        ("cp -t new a", ["new/a"]),
        ("cp x/a .", ["a"]),
        ("touch -r a b", ["b"]),
        ("truncate -s 0 a", ["a"]),
        ("dd if=a of=b", ["b"]),
        ("curl -sSo a example.com", ["a"]),
        ("git rm a; git -C db mv b c", ["a", "db/c", "db/b"]),
        ("git rm --cached a; git restore --staged a; git checkout a", []),
        ("git restore a; git checkout HEAD -- b", ["a", "b"]),
        ("cd db && touch a ../b", ["db/a", "b"]),
        ("(cd db; touch a); touch b", ["db/a", "b"]),
        ("sh -c 'cd db'; touch a", ["a"]),
        ("pushd db; popd; cd db; cd -; touch a", ["a"]),
        ("pushd db; cd old; popd; touch a", ["a"]),
        ("cd db; popd; touch a", ["db/a"]),
        ("cd db; cd -; cd -; touch a", ["db/a"]),
        ("cd db; (cd old); cd -; touch a", ["a"]),
        ("pushd db; (popd); popd; touch a", ["a"]),
        ("find -L db -delete", ["db"]),
        ("find -H -- db -exec touch {} +", ["db/{}"]),
        ('touch "$PWD/a" "$(pwd)/b"', ["a", "b"]),
        ("Set-Content -Encoding utf8 db\\a.txt 'text'", ["db/a.txt"]),
        ("'x' | Out-File -FilePath .\\db\\a.txt", ["db/a.txt"]),
        ("Remove-Item db\\old\\ -Recurse -Force", ["db/old"]),
        ("Remove-Item a, b", ["a", "b"]),
        ("Copy-Item -Destination b -Path a", ["b"]),
        ("Rename-Item db\\a b", ["db/b", "db/a"]),
        ('cmd /c "del /q db\\a"', ["db/a"]),
        (f"apply_patch <<'EOF'\n{PATCH}\nEOF", PATCHED),
        (f"apply_patch '{PATCH}'", PATCHED),
        (f"cat > notes <<'EOF'\n{PATCH}\nEOF", ["notes"]),
    ],
)
def test_what_a_line_edits(act, command, edited):
    assert act(command).edited == edited


@pytest.mark.parametrize(
    ("command", "paths"),
    [
        ("cat Makefile > copy", ["copy", "Makefile"]),
        ("cp a b", ["b", "a"]),
        ("head -n 5 a", ["a"]),
        ("grep -r a.py src", ["src"]),
        ("psql < a.sql", ["a.sql"]),
        ("pytest -x tests/a.py::test --config=b.ini", ["tests/a.py", "b.ini"]),
        ("python manage.py migrate", ["manage.py"]),
        ("./bin/deploy prod", ["bin/deploy"]),
        ("git commit -m a.py; echo b.py; curl https://example.com/c.py", []),
    ],
)
def test_what_a_line_names(act, command, paths):
    assert act(command).paths == paths


def test_a_patch_edits_the_files_in_its_headers(act):
    assert act(patch=PATCH.replace("\n", "\r\n")).edited == PATCHED


def test_paths_start_at_the_folder_and_are_given_from_the_root(act, world):
    action = act(edited=["a"], read=[str(world.app / "b")], folder=str(world.app / "db"))
    assert action.paths == ["db/a", "b"]


def test_a_path_outside_the_root_is_absolute(act, world):
    assert act("touch ../a").edited == [(world.app.parent / "a").as_posix()]


def test_without_a_folder_paths_are_taken_as_given():
    assert Action("cd db; touch ./x/../a", folder=None, root=None).edited == ["db/a"]


GLOBS = [
    ("*.sql", "db/migrations/1.sql"),
    (".env", "app/.env"),
    ("migrations", "db/migrations/1.sql"),
    ("migrations/", "db/migrations/1.sql"),
    ("db/migrations", "db/migrations/old/1.sql"),
    ("db/**", "db/a/b"),
    ("db/**/*.sql", "db/1.sql"),
    ("db/**.sql", "db/a/1.sql"),
    ("**/a/*", "x/y/a/b"),
    ("/a.py", "a.py"),
    ("./a.py", "a.py"),
    ("./secrets/", "secrets/key"),
    ("data/", "api/data/a"),
    ("/data/", "data/a"),
    ("*.ts,*.tsx", "src/a.ts"),
    ("*.ts,*.tsx", "src/a.tsx"),
    ("src/*.{js,ts}, *.md", "docs/a.md"),
    ("a,b.csv", "a,b.csv"),
    ("?.py", "a.py"),
    ("[a-c].py", "b.py"),
    ("*.{js,ts}", "src/a.ts"),
    ("{src,lib/{a,b}}/*.py", "lib/b/c.py"),
    ("app/[id]/page.tsx", "app/[id]/page.tsx"),
    ("my notes/*", "my notes/a"),
    ("db\\a", "db/a"),
    ("~/.ssh", "~/.ssh/config"),
    ("~/.ssh/*", "$HOME/.ssh/config"),
    ("/etc/**", "/etc/hosts"),
    ("C:/data/*.db", "C:\\data\\a.db"),
]


@pytest.mark.parametrize(("glob", "path"), GLOBS)
def test_a_glob_matches(act, glob, path):
    assert forbids(f"path:{glob}", act(edited=[path]))


@pytest.mark.parametrize(("glob", "path"), GLOBS)
def test_a_matching_glob_is_found_by_its_keys(act, glob, path):
    assert keys_for(act(edited=[path])).intersection(keys_of(f"path:{glob}"))


@pytest.mark.parametrize(
    ("glob", "path"),
    [
        ("db/*.sql", "db/old/1.sql"),
        ("db/a", "app/db/a"),
        ("/a.py", "src/a.py"),
        ("./secrets/", "docs/secrets/a"),
        ("./etc/", "/etc/hosts"),
        ("/data/", "api/data/a"),
        ("*.ts,*.tsx", "a.js"),
        ("*.ts,", "a.js"),
        ("src/{a,b}", "b"),
        (".env", ".env.example"),
        ("db", "dbs/a"),
        ("[!a].py", "a.py"),
        ("[z-a].py", "a.py"),
        ("*.sql", "../1.sql"),
        ("**", "/etc/hosts"),
        ("/**/hosts", "/etc/hosts"),
        ("~/.ssh", ".ssh/config"),
    ],
)
def test_a_glob_does_not_match(act, glob, path):
    assert not fires(f"path:{glob}", act(edited=[path]))


def test_an_absolute_glob_reaches_into_the_root(act, world):
    assert forbids(f"path:{world.app}/db", act(edited=["db/a"]))


@pytest.mark.parametrize("ignores_case", [True, False])
def test_case_matters_as_it_does_to_the_system(act, monkeypatch, ignores_case):
    monkeypatch.setattr(places, "IGNORES_CASE", ignores_case)
    assert forbids("path:Docs/*.md", act(edited=["docs/A.MD"])) is ignores_case


@pytest.mark.parametrize(
    "command",
    [
        "rm -rf db",
        "rm -rf ./db/",
        "rm -rf db/*",
        "rm -rf *",
        "rm -rf .",
        "cd db && rm -rf ../..",
        "mv db old",
        "git rm -r db",
        "Remove-Item -Recurse db",
        "rd /s /q db",
        "sed -i s/a/b/ db/*/*.sql",
        "cp a.sql db/migrations",
        "find db/migrations -name '*.sql' -delete",
        "find db/migrations -exec rm {} +",
    ],
)
def test_an_edit_reaches_what_is_in_a_folder(act, command):
    assert forbids("path:db/migrations/**", act(command))


@pytest.mark.parametrize("glob", ["db/migrations/**", "*.sql", "db/**/*.sql", "*/migrations"])
@pytest.mark.parametrize(
    "command",
    ["rm -rf build", "rm -rf db/cache", "mv a db", "rm *", "find . -name a -exec rm -rf {} +"],
)
def test_a_removal_elsewhere_is_allowed(act, glob, command):
    assert not forbids(f"path:{glob}", act(command))


READS = ["cat db/a.sql", "cp db/a.sql b", "sed -n 1p db/a.sql", "psql -f db/a.sql > log"]


@pytest.mark.parametrize("command", READS)
def test_reading_fires(act, command):
    assert fires("path:db/**", act(command))


@pytest.mark.parametrize("command", READS)
def test_reading_is_not_forbidden(act, command):
    assert not forbids("path:db/**", act(command))


def test_a_path_through_a_link_has_both_names(act, world):
    link(world.app / "short", world.app / "db")
    assert act("touch short/a").edited == ["short/a", "db/a"]


def test_removing_a_link_leaves_its_target(act, world):
    link(world.app / "short", world.app / "db")
    assert act("rm -rf short").edited == ["short"]


def test_the_root_may_be_a_link(act, world):
    link(world.root / "link", world.app)
    assert act("touch a", root=str(world.root / "link")).edited == ["a"]


def test_the_folder_may_be_a_link(act, world):
    link(world.root / "link", world.app)
    assert forbids("path:/a", act("touch a", folder=str(world.root / "link")))


@pytest.mark.parametrize(
    ("command", "edited"),
    [
        ("cd $(mktemp -d) && echo A=1 > .env", []),
        ('cd "$TMP" && cp ~/x .env', []),
        ('cd "${TMP:-/tmp}/a" && cd b && rm -rf ../.env *', []),
        ('cd "$TMP" && touch "$PWD/a"', []),
        ('git -C "$OTHER" rm a; touch "$TMP/.env" %TEMP%/a', []),
        ('cd db && cat *.sql > "$OUT"', []),
        ('cd db && cp a b "$OUT"; touch "$OUT.tmp"', []),
        ('(cd "$TMP"); touch a', ["a"]),
        ('cd "$TMP"; cd -; touch a', ["a"]),
        ('touch "db/$NAME.sql"', ["db/$NAME.sql"]),
        ("cd db; touch $(date +%s)_a.sql", ["db/$()_a.sql"]),
        ('cd db; cd "$(git rev-parse --show-toplevel)" && touch a', ["a"]),
        ('cd db; cd "$(git rev-parse --show-toplevel || pwd)" && touch a', ["a"]),
        ("cd db; touch `git rev-parse --show-toplevel`/a", ["a"]),
        ('cd "$TMP"; cd "$(git rev-parse --show-toplevel)" && touch a', []),
        ("mkdir -p db/migrations", []),
    ],
)
def test_only_a_known_place_is_edited(act, command, edited):
    assert act(command).edited == edited


def test_an_absolute_path_is_known_from_an_unknown_place(act, world):
    assert act(f"cd $TMP && touch '{world.app}/a'").edited == ["a"]


def test_writing_to_an_unknown_place_is_more_than_reading(act):
    assert not act("cat a > $OUT").only_reads


def test_an_editing_tool_has_no_variables(act):
    assert act(edited=["$id.tsx"]).edited == ["$id.tsx"]


def test_making_a_folder_brings_up_its_entries(act):
    assert fires("path:migrations/", act("mkdir -p migrations"))


@pytest.mark.parametrize(
    ("glob", "is_refused"), [(".env", True), ("/srv/*/.env", True), ("./.env", False)]
)
def test_a_tenant_may_give_an_absolute_path(world, glob, is_refused):
    memory = Memory(project="u1")
    memory.capture("Leave the secrets alone", kind="redline", on=f"path:{glob}", block=True)
    assert bool(memory.refusal(path="/srv/u1/.env")) is is_refused
