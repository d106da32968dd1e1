import pytest

from memcore.model.actions import Action
from memcore.model.actions.triggers import fires, forbids, keys_for, keys_of


def run(command):
    return Action(command, folder=None, root=None)


PUSHES = [
    "git push origin main",
    "git   push 'origin' \"main\"",
    "make && git push origin main",
    "make || git push origin main",
    "make;git push origin main",
    "make & git push origin main",
    "make\r\ngit push origin main\r\n",
    "yes | git push origin main 2>&1 | tail -3",
    "git push origin main>log",
    "(cd app && git push origin main)",
    "{ git push origin main; }",
    "echo $(git push origin main)",
    'echo "done: $(git push origin main)"',
    "echo `git push origin main`",
    'echo "`git push origin main`"',
    "out=$(git push origin main)",
    "diff <(git push origin main) x",
    "if ! git push origin main; then exit 1; fi",
    "if true; then git push origin main; fi",
    "for n in 1 2; do git push origin main; done",
    "while git push origin main; do :; done",
    "case $1 in a|b) ls;; *) git push origin main;; esac",
    "(case $1 in a) ls;; esac; git push origin main)",
    "ship() { git push origin main; }; ship",
    "git push \\\n  origin main",
    "# it's time\ngit push origin main # isn't it",
    "echo a#b; git push origin main",
    "echo $((1 << 2))\ngit push origin main",
    "echo it's; git push origin main",
    'echo 5"; git push origin main',
    "echo $'it\\'s'; git push origin main; echo 'x'",
    "A=1 B='x y' git push origin main",
    "sudo -u deploy -E git push origin main",
    "doas -u deploy git push origin main",
    "env -i -u X A=1 git push origin main",
    "command git push origin main",
    "exec nohup time -p nice -n 5 git push origin main",
    "timeout -s KILL 30s git push origin main",
    "ls | xargs -n 1 -I{} git push origin main",
    "find . -name .git -execdir git push origin main \\;",
    "eval 'git push' origin main",
    "sh -c 'git push origin main'",
    '/bin/bash -lc "cd app && git push origin main"',
    "bash -euo pipefail -c \"sudo zsh -c 'git push origin main'\"",
    "bash <<EOF\ngit push origin main\nEOF",
    "cat <<'EOF' | sudo sh\ngit push origin main\nEOF",
    "bash <<< 'git push origin main'",
    "echo 'git push origin main' | sh",
    "cat <<EOF\nit's (\nEOF\ngit push origin main",
    "cat <<-EOF\n\ttext\n\tEOF\ngit push origin main",
    "cat <<\\EOF\ntext\nEOF\ngit push origin main",
    "cat <<A <<B\na\nA\nb\nB\ngit push origin main",
    "git commit -m \"$(cat <<'EOF'\nDon't (ever) \"stop :)\nEOF\n)\" && git push origin main",
    'git commit -m "$(cat <<EOF\nIt\'s\nEOF)" && git push origin main',
    "cmd /c git push origin main",
    'cmd.exe /C "cd app && git push origin main"',
    'powershell -NoProfile -Command "git push origin main"',
    "pwsh -c git push origin main",
    "if ($ok) { git push origin main }",
    '& "C:\\Program Files\\Git\\cmd\\git.exe" push origin main',
    'cd "C:\\app\\"; git push origin "main"',
    "uv run --with x git push origin main",
    "git -C app -c a=b --no-pager push origin main",
    "git --git-dir=x/.git push origin main",
    "/usr/bin/git push origin main",
    "\\git push origin main",
]
MENTIONS = [
    'git commit -m "git push origin main"',
    "git commit -am 'never git push origin main; ever'",
    'git commit -m"git push origin main"',
    'git commit --message="git push origin main"',
    'sudo git -C app commit -m "git push origin main"',
    "sh -c 'git commit -m \"git push origin main\"'",
    'uv run git commit -m "git push origin main"',
    "git commit -m \"$(cat <<'EOF'\nDon't (ever)\n\ngit push origin main\nEOF\n)\"",
    "git commit -F - <<EOF\nEOF is near\n  EOF\ngit push origin main\nEOF",
    "git commit -m 'no `git push origin main`'",
    'git commit -m "no \\`git push origin main\\` or \\"; git push origin main"',
    'git tag -a v1 -m "git push origin main"',
    'git stash push -m "for main"',
    'git log --grep "git push origin main"',
    'gh pr create --title "git push origin main" --body="git push origin main"',
    'gh pr create -t "git push origin main" -b "git push origin main"',
    "echo git push origin main",
    "printf '%s\\n' 'git push origin main' > notes",
    "grep -rn 'git push origin main' docs",
    "grep -A 3 -e 'git push origin main' docs",
    "rg -g '*.md' 'git push origin main'",
    "git grep 'git push origin main'",
    "sed -n '/git push origin main/p' log",
    "cat > notes <<EOF\ngit push origin main\nEOF",
    "cat > notes <<EOF\ngit push origin main",
    "ls # git push origin main",
    "MSG='git push origin main' make",
    "export MSG='git push origin main'",
    "steps=(git push origin main)",
    "for word in git push origin main; do :; done",
    'memcore capture "never git push origin main"',
    "apply_patch '*** Add File: a\n+git push origin main'",
    "@'\ngit push origin main\nit's\n'@ | Set-Content notes",
    "'git push origin main' > notes",
    'Write-Host "a `"; git push origin main`""',
]


@pytest.mark.parametrize("command", PUSHES)
def test_a_command_is_found_wherever_it_stands(command):
    assert forbids("run:git push origin main", run(command))


@pytest.mark.parametrize("trigger", ["run:git push", "run:*push*main*", "run:git*push*main*"])
@pytest.mark.parametrize("command", MENTIONS)
def test_a_mention_is_no_match(command, trigger):
    assert not fires(trigger, run(command))


@pytest.mark.parametrize(
    ("command", "commands"),
    [
        ("", []),
        ("sudo /bin/rm -rf 'a b'", [["rm", "-rf", "a b"]]),
        ("git commit -am fix a.py", [["git", "commit", "-am", "a.py"]]),
        ("git -C app push", [["git", "push"]]),
        ("make -j 4 -C api deploy -k", [["make", "deploy", "-k"]]),
        ("npm --prefix web run e2e", [["npm", "run", "e2e"]]),
        ("npm --version", [["npm", "--version"]]),
        ("grep -n word a.py | wc -l", [["grep", "-n", "a.py"], ["wc", "-l"]]),
        ("npx -y prisma db", [["npx", "-y", "prisma", "db"], ["prisma", "db"]]),
        ("python3 -m pytest -x", [["python3", "-m", "pytest", "-x"], ["pytest", "-x"]]),
        ("python -c 'print(1)'", [["python", "-c", "print(1)"]]),
        ("command -v git", [["command", "-v", "git"]]),
        ("make 2>err", [["make"]]),
        ("Get-Item C:\\app\\a.txt", [["Get-Item", "C:\\app\\a.txt"]]),
    ],
)
def test_the_words_of_each_command(command, commands):
    assert run(command).commands == commands


MATCHES = [
    ("git push", "git push origin x"),
    ("  git   'push' ", "git push"),
    ("git push *", "git push"),
    ("git push * main", "git push main"),
    ("git push * main", "git push -u origin main --tags"),
    ("git push * --force*", "git push origin --force-with-lease"),
    ("git -C app push", "git -C app push"),
    ("git commit * --no-verify", "git commit -m fix --no-verify"),
    ("rm -rf /", "rm -rf /"),
    ("psql *DROP TABLE*", 'psql -c "select 1;DROP\n  TABLE x"'),
    ("*DROP TABLE*", 'mysql -e "DROP TABLE x"'),
    ('psql -c "DROP TABLE *"', "psql -c 'DROP TABLE x'"),
    ("./deploy.sh", "scripts/deploy.sh prod"),
    ("scripts/deploy.sh prod", "bash ./deploy.sh prod"),
    ("bash deploy.sh", "bash scripts/deploy.sh"),
    ("bash scripts/deploy.sh", "bash scripts/deploy.sh"),
    ("./scripts/*", "scripts/deploy.sh"),
    ("sudo *", "ls && sudo -u root ls"),
    ("sudo rm", "A=1 sudo -u root rm x"),
    ("sh -c", "sh -c ls"),
    ("ENV=prod *", "ENV=prod make"),
    ("pip install", "python3.12 -m pip install x"),
    ("poetry run pytest", "poetry run pytest -x"),
    ("pytest", "poetry run python -m pytest"),
    ("npm publish", "npm.cmd publish"),
    ("remove-item", "Remove-Item x"),
    ("curl a?b=[1]", "curl 'a?b=[1]'"),
]


@pytest.mark.parametrize(("pattern", "command"), MATCHES)
def test_a_pattern_matches(pattern, command):
    assert fires(f"run:{pattern}", run(command))


@pytest.mark.parametrize(("pattern", "command"), MATCHES)
def test_a_matching_pattern_is_found_by_its_keys(pattern, command):
    assert keys_for(run(command)).intersection(keys_of(f"run:{pattern}"))


@pytest.mark.parametrize(
    ("pattern", "command"),
    [
        ("git push", "git pushy"),
        ("git push", "git stash push"),
        ("git push * main", "git push origin domain"),
        ("git push * main", "git push origin main-fix"),
        ("git push * main", "git push origin x && git checkout main"),
        ("git branch -D", "git branch -d x"),
        ("rm -rf /", "rm -rf /tmp/x"),
        ("rm", "git rm x"),
        ("deploy.sh", "cat deploy.sh"),
        ("deploy.sh", "bash -n deploy.sh"),
        ("./scripts/*", "ls"),
        ("sudo *", "echo sudo ls"),
        ("reboot", "case $1 in halt|reboot) ls;; reboot) ls;; esac"),
        ("curl * | sh", "curl example.com"),
        ("l?", "ls"),
    ],
)
def test_a_pattern_does_not_match(pattern, command):
    assert not fires(f"run:{pattern}", run(command))


@pytest.mark.parametrize("trigger", ["", "ls", "run", "run:", "run: ''", "path:", "path:/", "x:ls"])
def test_a_malformed_trigger_matches_nothing(trigger):
    assert not fires(trigger, run("ls a"))


@pytest.mark.parametrize(
    ("command", "only_reads"),
    [
        ("cat a | grep error", True),
        ("cd app && git --no-pager log -3; ls 2>/dev/null", True),
        ("sudo sed -n 1,5p a", True),
        ("bash -lc 'rg error'", True),
        ("Get-Content a", True),
        ("cat a > b", False),
        ("sed -i s/a/b/ a", False),
        ("pytest | tail", False),
        ("echo $(make)", False),
        ("git push", False),
        ("find . -exec make \\;", False),
    ],
)
def test_whether_a_line_only_reads(command, only_reads):
    assert run(command).only_reads is only_reads
