"""What is known of each program's arguments: which are mere text, and which are files."""

from __future__ import annotations

from memcore.model.actions.shell.options import leading, operands, scan, values

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.model.actions.shell.options import Argument

_PRINTERS = "echo printf write-host write-output : test [ [[ which type whereis man"
_FILE_READERS = (
    "cat bat tac nl head tail less more wc ls dir tree stat file du diff cmp sort uniq cut od xxd"
    " strings readlink realpath md5sum sha256sum grep egrep fgrep rg ag ack sed awk jq yq"
    " select-string findstr get-childitem"
)
_OTHER_READERS = "find fd tr column pwd cd pushd popd basename dirname date whoami true printenv"
_GIT_READERS = "log diff show status blame grep ls-files ls-tree cat-file rev-parse shortlog reflog"
GIT_OPTIONS = "-C -c --git-dir --work-tree --namespace --config-env"

_MESSAGE = "-m --message"
_GREP = "-e --regexp"
_HISTORY = "-S -G --grep --author"
# The options whose values are mere text.
_TEXT_OPTIONS = {
    **dict.fromkeys(("git commit", "git tag", "git merge", "git stash", "git notes"), _MESSAGE),
    **dict.fromkeys(("hg", "svn", "jj"), _MESSAGE),
    **dict.fromkeys(("git log", "git show"), _HISTORY),
    **dict.fromkeys(("grep", "egrep", "fgrep", "rg", "git grep"), _GREP),
    **dict.fromkeys(("gh", "glab"), "--title --body --notes --description --comment --search"),
    **dict.fromkeys(("gh pr create", "gh pr edit", "gh pr comment", "gh pr review"), "-t -b"),
    **dict.fromkeys(("gh issue create", "gh issue edit", "gh issue comment"), "-t -b"),
    **dict.fromkeys(("glab mr create", "glab issue create"), "-t -d"),
    "gh pr merge": "-t -b --subject",
    "gh release create": "-t -n",
    "sed": "-e --expression",
    "find": "-name -iname -path -ipath -regex",
}
# The first operand of these is a pattern or a script, unless an option gives that.
_SEARCHERS = ("grep", "egrep", "fgrep", "rg", "ag", "ack", "git grep", "sed", "awk", "jq", "yq")
_SEARCH_OPTIONS = "-f -m -A -B -C --file --include --exclude --exclude-dir"
_OTHER_VALUED = {
    **dict.fromkeys(("grep", "egrep", "fgrep", "ag", "ack", "git grep"), _SEARCH_OPTIONS),
    **dict.fromkeys(("head", "tail"), "-n -c"),
    **dict.fromkeys(("cp", "mv", "ln"), "-t -S --target-directory"),
    "rg": _SEARCH_OPTIONS + " -g -t -T -r --glob --type --replace",
    "sed": "-f --file",
    "awk": "-f -F -v",
    "perl": "-e -E -I -M -m",
    "cut": "-d -f -c -b",
    "sort": "-o -k -t --output",
    "touch": "-d -r -t --date --reference",
    "truncate": "-s -r --size --reference",
    "mkdir": "-m --mode",
    "install": "-t -m -o -g --target-directory",
    "rsync": "-e --exclude --include",
    "curl": "-o -X -H -d -u --output",
    "wget": "-O --output-document",
    "git restore": "-s --source",
    "git push": "-o --push-option --repo --receive-pack",
}


def valued_options(name: str) -> str:
    """The options that are known to take a value, other than mere text."""
    return _OTHER_VALUED.get(name, "")


def reads_files(name: str) -> bool:
    return name in _FILE_READERS.split()


class Call:
    """A command without wrappers."""

    def __init__(self, words: list[str]) -> None:
        self.name = words[0].lower()  # and for git, the subcommand
        self.head, self.rest = words[:1], words[1:]
        self.global_options: list[Argument] = []
        if self.name == "git":
            self.global_options, rest = leading(self.rest, GIT_OPTIONS)
            self.head, self.rest = self.head + rest[:1], rest[1:]
            self.name = " ".join(["git", *rest[:1]])
        subcommand = " ".join(words[:3]) if self.name in ("gh", "glab") else ""
        text = f"{_TEXT_OPTIONS.get(self.name, '')} {_TEXT_OPTIONS.get(subcommand, '')}"
        arguments = list(scan(self.rest, f"{text} {valued_options(self.name)}"))
        self.arguments = self._without_text(arguments, text)

    def _without_text(self, arguments: list[Argument], text_options: str) -> list[Argument]:
        if self.name in _PRINTERS.split():
            return []
        if self.name in _SEARCHERS and not values(arguments, f"{text_options} -f --file --files"):
            pattern = next((each for each in arguments if not each.names and each.value), None)
            arguments = [each for each in arguments if each is not pattern]
        if self.name in ("memcore", "select-string", "findstr", "git stash"):
            arguments = [each for each in arguments if each.names or " " not in each.value]
        for argument in arguments:
            if argument.is_one_of(text_options):
                argument.words, argument.value = [argument.stem], ""
        return arguments

    def words(self, *, with_global_options: bool = False) -> list[str]:
        options = self.global_options if with_global_options else []
        before = [word for each in options for word in each.words]
        after = [word for each in self.arguments for word in each.words]
        return [self.head[0], *before, *self.head[1:], *after]

    def only_reads(self) -> bool:
        program, _, subcommand = self.name.partition(" ")
        if program == "git":
            return subcommand in _GIT_READERS.split()
        return program in f"{_PRINTERS} {_FILE_READERS} {_OTHER_READERS}".split()

    def files(self) -> list[str]:
        if reads_files(self.name):
            return operands(self.arguments)
        # A test's name may follow its file.
        named = (each.value.partition("::")[0] for each in self.arguments)
        return [value for value in named if _looks_like_path(value)]


def _looks_like_path(word: str) -> bool:
    if "://" in word or any(character in word for character in "\n;=|\"'"):
        return False
    _, dot, extension = word.rpartition(".")
    if dot and extension.isalnum() and not extension.isdigit():
        return True
    return ("/" in word or "\\" in word) and " " not in word
