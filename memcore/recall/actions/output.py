"""What a command's output says of a failure. The output is only read, and never kept."""

from __future__ import annotations

from memcore.util.chinese import simplified

_SIGNS = """
error err! exception fail fatal panic denied refused not_found no_such cannot can't could_not unable
invalid timed_out timeout abort conflict rejected missing undefined unknown already expired killed
错误 失败 异常 无法 拒绝 找不到 不存在 超时
"""
_HARMLESS = ("0 fail", "0 error", "no error", "fail 0", "failed: 0", "errors: 0", "failures: 0")
_READ_AT_EACH_END = 4000  # characters
_LONGEST_LINE = 300
_MOST_LINES = 8
_LAST_LINES = 2


def _lines(output: str) -> list[str]:
    if len(output) > 2 * _READ_AT_EACH_END:
        output = f"{output[:_READ_AT_EACH_END]}\n{output[-_READ_AT_EACH_END:]}"
    if "\x1b" in output:
        import re

        output = re.sub(r"\x1b\[[\d;]*[A-Za-z]", "", output)
    lines = (line.strip()[:_LONGEST_LINE] for line in output.splitlines())
    return [line for line in lines if line and not line.lower().startswith("exit code")]


def _telling_of_failure(lines: list[str]) -> list[str]:
    signs = [sign.replace("_", " ") for sign in _SIGNS.split()]
    found = []
    for line in lines:
        lowered = f" {simplified(line).lower()}"
        for phrase in _HARMLESS:
            lowered = lowered.replace(f" {phrase}", " ")
        if any(sign in lowered for sign in signs):
            found.append(line)
    return list(dict.fromkeys(found))


def error_lines(output: str, has_failed: bool) -> list[str]:
    """The first and the last lines that read as errors. A sure failure adds its last lines."""
    lines = _lines(output)
    errors = _telling_of_failure(lines)
    del errors[_MOST_LINES // 2 : -_MOST_LINES // 2]
    if has_failed:
        errors = list(dict.fromkeys(errors + lines[-_LAST_LINES:]))
    return list(map(_without_paths, errors))


def _without_paths(line: str) -> str:
    """Where an error happened says little of what it is."""
    return " ".join("." if "/" in word or "\\" in word else word for word in line.split())
