"""What an agent's tool call does: the commands that it runs, and the paths that it touches.

This guards against mistakes, and is no sandbox. It reads text and runs nothing, so it does not know
what a variable holds or what a script does. A hook imports it for every tool call, so a module is
loaded only when the call needs it, and a usual call compiles no regular expression.
"""

from __future__ import annotations

from memcore.model.actions.places import Places

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from memcore.model.actions.spelling import Spelling


class Action:
    """One tool call. Relative paths start at `folder`, and `root` is the project's root."""

    def __init__(
        self,
        command: str = "",
        edited: Sequence[str] = (),
        read: Sequence[str] = (),
        patch: str = "",
        *,
        folder: str | None,
        root: str | None,
    ) -> None:
        self.places = Places(folder, root)
        # The words of each simple command, without wrappers, mere text and options before a
        # subcommand.
        self.commands: list[list[str]] = []
        # Those, and the other ways to name each: with its wrappers, or by the program's path.
        self.spellings: list[Spelling] = []
        self.only_reads = True

        for path in edited:
            self.places.edit(path)
        for path in read:
            self.places.read(path)
        if patch:
            from memcore.model.actions.patches import files_in

            for path in files_in(patch):
                self.places.edit(path)
        if command:
            from memcore.model.actions.shell import Shell

            shell = Shell(self.places)
            shell.follow(command)
            self.commands, self.spellings = shell.commands, shell.spellings
            self.only_reads = shell.only_reads

        self.edited = self.places.shown(self.places.edited)
        self.paths = self.places.shown([*self.places.edited, *self.places.named])
        if self.places.has_edits:
            self.only_reads = False
