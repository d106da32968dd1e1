"""What leaves for which remote, what a team's sync may do here, and how git is run."""

import shutil
import sys

import pytest
from support import ROOT, git, needs_git, posix_only, texts

from memcore import Memory

pytestmark = needs_git


@pytest.fixture
def me(world, machine):
    made = machine("me")
    made.memory.capture("The shared fact")
    made.memory.capture("My own rule", kind="redline")
    made.memory.capture("My own preference", scope="personal")
    Memory(home=made.home, project="another client").capture("Another client's fact")
    return made


@pytest.fixture
def colleague(machine):
    return machine("colleague")


def share(*machines):
    """Syncs the project of each in turn, and returns the last report."""
    for machine in machines:
        report = machine.sync("--project")
    return report


def pushed(machine):
    return git(machine.remote, "log", "--all", "--patch")


def test_the_first_sync_with_a_remote_must_say_what_it_is_given(me):
    done = me.run("sync", me.remote)
    assert done.status == 1
    assert "--everything" in done.err
    assert pushed(me) == ""


@posix_only
def test_a_terminal_asks(me):
    import pexpect

    me.use()
    command = [str(ROOT / "memcore"), "sync", me.remote, "--cwd", str(me.folder)]
    terminal = pexpect.spawn(sys.executable, command)
    terminal.expect("Your choice")
    terminal.sendline("p")
    terminal.expect("1 stores sent")
    assert "My own" not in pushed(me)


def test_a_project_sends_its_store_and_nothing_else_and_the_choice_is_remembered(world, me):
    share(me)
    me.memory.capture("A later fact")
    me.ok("sync")
    me.ok("sync", me.remote)
    assert "The shared fact" in pushed(me)
    assert "A later fact" in pushed(me)
    assert "My own" not in pushed(me)
    assert "nother client" not in pushed(me)
    assert me.run("sync", me.remote, "--cwd", world.folder("elsewhere")).status == 1


def test_a_project_that_a_shared_one_joins_does_not_start_to_go_to_its_remote(me):
    share(me)
    me.memory.anchor("another client")
    assert "name a git remote" in me.run("sync").err


def test_a_remote_can_be_named_as_the_repository_names_it(me):
    git(me.folder, "remote", "add", "team", me.remote)
    assert me.ok("sync", "team", "--project")["remote"] == me.remote


def test_a_project_takes_nothing_else_from_the_remote(me, colleague):
    me.sync()
    share(colleague)
    assert texts(colleague.memory.list(all=True)) == ["The shared fact"]
    assert b"nother client" not in colleague.everything_stored()


def test_a_dry_run_lists_both_directions_and_changes_nothing(me, colleague):
    colleague.memory.capture("A colleague's fact")
    share(colleague)
    before, history = me.everything_stored(), pushed(me)
    report = me.ok("sync", me.remote, "--project", "--dry-run")
    assert texts(report["leaving"]) == ["The shared fact"]
    assert texts(report["arriving"]) == ["A colleague's fact"]
    printed = me.run("sync", me.remote, "--everything", "--dry-run").out
    assert "My own preference" in printed
    assert "Another client's fact" in printed
    assert me.everything_stored() == before
    assert pushed(me) == history


def test_a_colleagues_entry_is_not_this_users_own_words(me, colleague):
    colleague.memory.capture("Invoices are numbered per tenant")
    share(me, colleague, me, colleague)
    assert "team project] Invoices" in me.memory.replay("how are invoices numbered?").text
    assert "user] Invoices" in colleague.memory.replay("how are invoices numbered?").text
    assert texts(me.memory.list(source="team")) == ["Invoices are numbered per tenant"]
    assert me.memory.show("p1").source == "user"
    assert share(me)["sent"] == 0


def test_a_colleagues_redline_waits_for_approval(me, colleague):
    colleague.memory.capture("Squash every merge", kind="redline", scope="project")
    [arrived] = share(colleague, me)["redlines"]
    assert texts(me.memory.replay("").redlines) == ["My own rule"]
    me.memory.approve(arrived["id"])
    assert texts(me.memory.replay("").redlines) == ["My own rule", "Squash every merge"]


def test_a_fact_that_a_colleague_turns_into_a_redline_waits_too(me, colleague):
    share(me, colleague)
    colleague.edit_by_hand('"kind": "fact"', '"kind": "redline"')
    share(colleague, me)
    assert texts(me.memory.replay("").redlines) == ["My own rule"]


@pytest.mark.parametrize("action", ["supersede", "purge", "expire"])
def test_a_colleague_cannot_take_a_redline_out_of_force_here(me, colleague, action):
    me.memory.capture("Squash every merge", kind="redline", scope="project")
    share(me, colleague)
    colleague.memory.approve("p2")
    if action == "expire":
        colleague.memory.capture(
            "Squash every merge", kind="redline", scope="project", expires_at="2020-01-01"
        )
    else:
        getattr(colleague.memory, action)("p2")
    assert texts(share(colleague, me)["kept"]) == ["Squash every merge"]
    assert "Squash every merge" in texts(me.memory.replay("").redlines)


def test_a_team_meets_by_its_repository_whatever_one_member_calls_it(me, colleague):
    me.memory.anchor("shop")
    colleague.memory.capture("A colleague's fact")
    share(me, colleague, me)
    assert "A colleague's fact" in me.in_force()
    assert "The shared fact" in colleague.in_force()


def test_two_names_never_meet_in_a_team(me, colleague):
    me.memory.anchor("acme")
    colleague.memory.anchor("globex")
    share(me)
    assert "`anchor acme` joins it" in colleague.run("sync", me.remote, "--project").out
    assert colleague.in_force() == []


def test_a_folder_with_neither_name_nor_origin_is_refused(world, me):
    done = me.run("sync", me.remote, "--project", "--cwd", world.folder("plain"))
    assert "anchor NAME" in done.err


def there_and_back(me, other):
    me.sync()
    other.memory.capture("From the other machine")
    other.sync()
    me.sync()
    assert "From the other machine" in me.in_force()


@pytest.mark.parametrize("is_empty", [True, False])
def test_a_sha256_remote(world, me, colleague, is_empty):
    me.remote = colleague.remote = str(world.root / "sha256.git")
    git(world.root, "init", "-q", "--bare", "--object-format=sha256", me.remote)
    if not is_empty:
        git(world.root, "init", "-q", "--object-format=sha256", "code")
        git(world.root / "code", "commit", "-q", "--allow-empty", "-m", "first")
        git(world.root / "code", "push", "-q", me.remote, "HEAD:refs/heads/main")
    there_and_back(me, colleague)


@pytest.mark.parametrize(
    "config",
    [
        "[push]\ngpgSign = true\n[commit]\ngpgSign = true",
        "[core]\nsafecrlf = true\nattributesFile = ~/attributes",
        '[hook "lint"]\ncommand = false\nevent = pre-push\n[core]\nhooksPath = ~/hooks',
        "[safe]\nbareRepository = explicit\n[init]\ntemplateDir = ~/template\n"
        "[protocol]\nallow = never",
    ],
)
def test_the_users_git_settings_do_not_break_it(world, me, colleague, config):
    world.file("user/attributes", "* text eol=crlf\n")
    for folder in ("hooks", "template/hooks"):
        world.file(f"user/{folder}/pre-push", "#!/bin/sh\nexit 1\n").chmod(0o700)
    world.file("user/.gitconfig", config)
    there_and_back(me, colleague)


@pytest.mark.parametrize(
    "variable", ["GIT_COMMON_DIR", "GIT_DIR", "GIT_OBJECT_DIRECTORY", "GIT_NAMESPACE"]
)
def test_inherited_variables_do_not_redirect_it(world, me, colleague, monkeypatch, variable):
    bystander = world.repository("bystander") / ".git"
    before = sorted(bystander.rglob("*"))
    monkeypatch.setenv(variable, str(bystander / "objects" if "OBJECT" in variable else bystander))
    there_and_back(me, colleague)
    assert sorted(bystander.rglob("*")) == before


@posix_only
def test_a_login_that_is_included_for_this_remote_is_used(world, me, colleague):
    # It stands in for ssh, and runs the far command here.
    git_folder = shutil.which("git").rpartition("/")[0]
    login = world.file("login", f'#!/bin/sh\nPATH={git_folder}:$PATH\nexec sh -c "$2"\n')
    login.chmod(0o700)
    world.file("user/work.config", f"[core]\nsshCommand = {login}\n[ssh]\nvariant = simple\n")
    include = '[includeIf "hasconfig:remote.*.url:ssh://localhost/**"]\npath = work.config\n'
    world.file("user/.gitconfig", include)
    me.remote = colleague.remote = f"ssh://localhost{me.remote}"
    there_and_back(me, colleague)


@pytest.mark.parametrize("action", ["supersede", "purge"])
def test_a_colleague_cannot_end_a_redline_by_way_of_the_users_other_machine(
    world, machine, me, colleague, action
):
    laptop = machine("laptop")
    own_remote = world.folder("own.git")
    git(own_remote, "init", "-q", "--bare")
    me.memory.capture("Never deploy on Friday", kind="redline", scope="project")
    me.sync("--project")
    me.memory.sync(own_remote, "everything")
    laptop.memory.sync(own_remote, "everything")
    laptop.ok("approve", "--all")
    colleague.sync("--project")
    colleague.memory.approve(colleague.memory.proposals()[0].id)
    getattr(colleague.memory, action)(colleague.memory.list(kind="redline")[0].id)
    colleague.sync("--project")
    me.memory.sync()
    laptop.memory.sync()
    assert "Never deploy on Friday" in laptop.in_force()


def test_a_member_whose_origin_becomes_a_fork_stays_in_the_team(me, colleague):
    share(me, colleague)
    git(colleague.folder, "remote", "set-url", "origin", "https://example.com/colleague/app")
    colleague.memory.capture("Written in the fork")
    share(colleague, me)
    assert "Written in the fork" in me.in_force()
