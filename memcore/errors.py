class MemcoreError(Exception):
    """A refusal. Its message is one line: the cause and the way out."""


class BusyError(MemcoreError):
    """Another process is at work on the same store. Nothing was changed, and a later try should succeed."""


class SecretError(MemcoreError):
    """The text seems to hold a credential."""


def describe(error: BaseException) -> str:
    """One line on a failure that is safe to log: a bug's own message could quote a prompt."""
    if isinstance(error, (MemcoreError, OSError)):
        return str(error)
    place = error.__traceback__
    while place and place.tb_next:
        place = place.tb_next
    where = f" in {place.tb_frame.f_globals.get('__name__')}, line {place.tb_lineno}" if place else ""
    return type(error).__name__ + where
