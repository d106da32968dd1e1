"""Whether a prompt sounds like a standing instruction or a correction.

Words cannot tell whether it is one, so the model is only asked to consider it. This runs on every
prompt, and so compiles no regular expression.
"""

from __future__ import annotations

from memcore.util.chinese import simplified


def _listed(phrases: str) -> tuple[str, ...]:
    """Phrases between bars. In them, `_` is the space that ends or starts a word."""
    return tuple(phrase.strip().replace("_", " ") for phrase in phrases.split("|"))


# These count anywhere in what the user typed,
_SURE = _listed("""
    _remember that_ | _remember this_ | _from now on_ | _going forward_ | _from here on_ |
    _for future reference_ | 记住 | 以后都 | 从现在起 | 从现在开始 | 从今以后 | 今后
""")
# these anywhere near its start or its end, where a paste is least likely,
_LIKELY = _listed("""
    _i told you_ | _i already told_ | _i've told you_ | _i prefer_ |
    _times do i have to_ | _times do i need to_ | _times have i_ | _times must i_ |
    _i'd prefer_ | _we prefer_ | _we always_ | _we never_ | _should always_ |
    _should never_ | _must always_ | _must never_ | _to always_ | _to never_ | _not what i asked_ |
    _that's wrong_ | _that is wrong_ | _keep in mind_ | _we don't use_ | _as a rule_ |
    我说过 | 跟你说过 | 说了多少 | 不要再 | 别再 | 一律 | 永远不要 | 每次都要 | 我习惯 | 我更喜欢 |
    以后不要 | 以后别 | 以后请
""")
# and these only where they open a clause there.
_OPENINGS = _listed("""
    always_ | never_ | remember_ | don't_ | do not_ | stop using_ |
    stop adding_ | call me_ | next time_ | in future_ | in the future_ | whenever you_ |
    every time you_ | no we_ | no use_ | no i meant_ | wrong_ |
    以后 | 下次 | 记得 | 叫我 | 不对_ | 不对啊 | 不对吧 | 不对的 | 错了 | 你错了 |
    我喜欢 | 我不喜欢 | 不要 | 别用 | 禁止
""")
# They look like the above, but ask or say something else.
_LOOKALIKES = _listed("""
    _do you remember | _did you remember | _don't you remember | _do you still remember |
    _don't know_ | _don't understand_ | _don't see_ | _don't worry_ | _don't you_ |
    _never mind_ | 不要紧 | 记住了吗 | 记住了没 | 记住了什么 | 记住了哪 | 记得吗 | 记不记得 |
    以后端 | 以后台
""")
# One thing in place of another: a clause that opens with the first of these, and then the second.
_CHOOSING = _listed("use_ | we use_ | prefer_ | 用 | 使用 | 要用 | 改用 | 我们用")
_REJECTING = _listed("_not_ | _instead of_ | _rather than_ | 而不是 | 而非 | 不用")
_AFTER_A_COMMA = _listed("_not_ | _instead of_ | _rather than_ | _而不是 | _不用 | _不是")
_FILLERS = _listed("please_ | and_ | also_ | but_ | so_ | ok_ | 请 | 麻烦 | 另外 | 还有")

_CLAUSE_ENDS = ".,;:!?()*，。；：！？（）—"
_SET_OFF = (("```", "```"), ("<pasted_content", "</pasted_content"))
_QUOTES = (("`", "`"), ('"', '"'), ("“", "”"), ("「", "」"))
_PASTED_STARTS = _listed("""
    > | # | // | /* | $_ | + | < | { | [ | @ | --_ | ERROR | WARN | INFO | DEBUG | Traceback |
    Error: | error: | Warning: | warning: | hint: | note:
""")
_MOST_READ = 4000  # characters from each end
_OUTER_LINES = 2


def sounds_lasting(prompt: str) -> bool:
    lines = _typed_lines(prompt)
    if _holds(_plain(lines), _SURE):
        return True
    del lines[_OUTER_LINES:-_OUTER_LINES]
    text = _plain(lines)
    if _holds(text, _LIKELY):
        return True
    clauses = list(map(_without_fillers, text.split("\n")))
    return any(map(_opens_with_a_cue, clauses)) or any(map(_chooses, clauses, [*clauses[1:], ""]))


def _holds(text: str, phrases: tuple[str, ...]) -> bool:
    return any(phrase in text for phrase in phrases)


def _without_fillers(clause: str) -> str:
    clause = clause.lstrip(" -")
    for filler in _FILLERS:
        clause = clause.removeprefix(filler)
    return clause


def _opens_with_a_cue(clause: str) -> bool:
    return clause.startswith(_OPENINGS) and not clause.endswith("吗 ")


def _chooses(clause: str, following: str) -> bool:
    if not clause.startswith(_CHOOSING) or clause.startswith("用户") or clause.endswith("吗 "):
        return False
    return _holds(clause, _REJECTING) or f" {following}".startswith(_AFTER_A_COMMA)


def _plain(lines: list[str]) -> str:
    """In lower case, a clause to a line, with a space on both sides of every English word."""
    text = simplified("\n".join(lines)).lower().replace("’", "'").replace("no, ", "no ")
    for mark in _CLAUSE_ENDS:
        text = text.replace(mark, "\n")
    text = " " + text.replace("\n", " \n ") + " "
    for phrase in _LOOKALIKES:
        text = text.replace(phrase, " … ")
    return text


def _typed_lines(prompt: str) -> list[str]:
    """The lines that are neither code nor a log, less what they quote."""
    if "<" in prompt or "[memcore]" in prompt:
        from memcore.recall.query import latest_turn

        prompt = latest_turn(prompt)
    prompt = _outside(prompt, _SET_OFF).strip()
    if len(prompt) > 2 * _MOST_READ:
        prompt = f"{prompt[:_MOST_READ]}\n{prompt[-_MOST_READ:]}"
    lines = [line.rstrip() for line in prompt.splitlines()]
    return [_outside(line, _QUOTES) for line in lines if line and not _looks_pasted(line)]


def _outside(text: str, pairs: tuple[tuple[str, str], ...]) -> str:
    for opening, closing in pairs:
        kept = []
        position = 0
        while (start := text.find(opening, position)) >= 0:
            end = text.find(closing, start + len(opening))
            if end < 0:
                break
            kept.append(text[position:start])
            position = end + len(closing)
        text = " ".join([*kept, text[position:]])
    return text


def _looks_pasted(line: str) -> bool:
    if line.startswith(("    ", "\t")):
        return True
    line = line.lstrip()
    if line.startswith("[Image"):  # a host's placeholder, which the user's words follow
        return False
    has_time = line[:2].isdecimal() and line[:24].count(":") >= 2
    is_code = line.endswith((";", "{", "}")) or " // " in line or "  # " in line
    return line.startswith(_PASTED_STARTS) or has_time or (is_code and _starts_as_code(line))


def _starts_as_code(line: str) -> bool:
    """A sentence that ends in code has plain words first."""
    return any(sign in word for word in line.split()[:3] for sign in "=({")
