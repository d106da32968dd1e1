"""No line of a notes file is lost, and no entry loses what governs it."""

import os
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memcore.messages import say
from memcore.transfer.importing import notes


def read(text, format="markdown", name="notes.md"):
    return notes.read(text, os.path.abspath(f"/app/{name}"), os.path.abspath("/app"), format)


def entries(text, *arguments):
    return [piece.fields["text"] for piece in read(text, *arguments).pieces]


# Each says where the governing word goes, and where the text below it.
GOVERNORS = [
    "## {word}\n\n{body}",
    "# {word}\n\n## Work\n\n### Daily\n\n{body}",
    "# Guidelines: {word}\n\n## Work\n\n{body}",
    "{word}\n-----\n{body}",
    "{word}\n~~~~~~~~~~~~~~~~~~~~\n\n{body}",
    "=== {word} ===\n{body}",
    "**{word}**\n{body}",
    "**{word}:**\n\n{body}",
    "__{word}__:\n\n{body}",
    "【{word}】\n{body}",
    "{word}\n{body}",
    "{word}\n\n{body}",
    "{word}:\n{body}",
    "{word}：\n\n{body}",
    "> **{word}**\n\n{body}",
    "- Use tabs.\n{word}:\n{body}",
    "{word}:\n\n### Work\n\n{body}",
    "{word}:\n\nAt work:\n\n{body}",
    "{word}:\n\n<!-- ask first -->\n\n{body}",
    "{word}:\n\n<details>\n\n{body}\n\n</details>",
    "<details>\n<summary><b>{word}</b></summary>\n\n{body}\n\n</details>",
    "<details><summary>{word}</summary>\n\n# Work\n\n{body}\n</details>",
    '<rules kind="{word}">\n{body}\n</rules>',
    "<h2>{word}</h2>\n\n{body}",
]
WORDS = ["Never", "NEVER", "Don't", "❌ Bad", "禁止", "禁止事项", "Things to avoid"]
BODIES = [
    "- Push first1.\n- Drop last1.",
    "1. Push first1.\n2. Drop last1.",
    "Push first1.\nDrop last1.",
    "Push first1.\n\nDrop last1.",
    "- Push first1.\n\n```\ncode\n```\n\n- Drop last1.",
    "- Push first1.\n\nFor example:\n\n```\ncode\n```\n\n- Drop last1.",
    "- Push first1.\n\nIt broke twice.\n\n- Drop last1.",
    "- Push first1.\n<example>\nA push.\n</example>\n- Drop last1.",
    "```\npush first1\n```\n\n```\ndrop last1\n```",
    "| Act | Where |\n|---|---|\n| first1 | main |\n| last1 | prod |",
]


def assert_governed(text, format, word):
    found = entries(text, format)
    for mark in ("first1", "last1"):
        [entry] = [entry for entry in found if mark in entry]
        assert word in entry.partition(mark)[0], text


@pytest.mark.parametrize("format", ["markdown", "text"])
@pytest.mark.parametrize("governor", GOVERNORS)
def test_a_prohibition_stays_with_all_that_it_governs(governor, format):
    for word in WORDS:
        for body in BODIES:
            assert_governed(governor.format(word=word, body=body), format, word)


@pytest.mark.parametrize(
    "text",
    [
        "- Never:\n- Push first1.\n- Drop last1.",
        "- **Never**\n- Push first1.\n- Drop last1.",
        "- Never\n  - Push first1.\n  - Drop last1.",
        "1. Never do this at work:\n- Push first1.\n- Drop last1.",
        "- Never\n  - Push first1.\n"
        + "  - Fill the list with one more line.\n" * 500
        + "  - last1",
        "| Never | Why |\n|---|---|\n| first1 | a |\n| last1 | b |",
        "<table>\n<tr><th>Never</th></tr>\n\n<tr><td>first1</td></tr>\n\n<td>last1</td></table>",
        "<Never>Push first1.\n\nDrop last1.</Never>",
        "<Never>\n\nPush first1.\n\nDrop last1.",
        "<rules>\n    <Never>\n        - first1\n        - last1\n    </Never>\n</rules>",
        "Never start a server.\n\nThis includes:\n\n- The first1.\n- The last1.",
        "Never do the following.\n\nPush first1.\n\nDrop last1.",
        "We have had outages. " * 20 + "Never do any of these.\n\n- Push first1.\n- Drop last1.",
        "Never, whoever asks\n    push first1\n    drop last1",
    ],
    ids=range(14),
)
@pytest.mark.parametrize("format", ["markdown", "text"])
def test_other_ways_to_write_one(text, format):
    assert_governed(text, format, "Never")


@pytest.mark.parametrize(
    "text",
    [
        "**Never:**\n- Push.\n\nAlways:\n- Test first.",
        "NEVER\nPush.\nALWAYS\nTest first.",
        "- Never:\n- Push.\n- Always:\n- Test first.",
        "Never:\n- Push.\n\nBefore a merge:\n- Test first.",
        "Never:\n- Push.\n\n---\n\nTest first.",
        "<Never>\n# Git\nPush.</Never>\nTest first.",
        "<details>\n<summary>Never</summary>\nPush.\n</details>\n\nTest first.",
    ],
)
def test_a_prohibition_ends_where_something_takes_its_place(text):
    assert "never" not in entries(text)[-1].lower()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Never:\n- Push.\n\nUse tabs.", ["Never:\n- Push.\nUse tabs."]),
        ("## Services written in C#\n\nUse tabs.", ["Services written in C#: Use tabs."]),
        ("## Style ##\n\nUse tabs.", ["Style: Use tabs."]),
        ("## Never push to main\n\n## Empty", ["Never push to main"]),
        ("## Review\n\n- [ ] Inputs are checked.", ["Review: [ ] Inputs are checked."]),
        ("## Open questions\n\n- Drop IE?", ["Open questions: Drop IE?"]),
        ("## Dependencies\n\nNone", ["Dependencies: None"]),
        ("- [Auth](auth.md) — read it first", ["[Auth](auth.md) — read it first"]),
        ("- ~~Yarn~~ is out, as is ~~Bower~~", ["~~Yarn~~ is out, as is ~~Bower~~"]),
        ("  - Sign each\nrelease tag.", ["Sign each release tag."]),
        ("- `.*`", ["`.*`"]),
        ("- @types/node", ["@types/node"]),
        ("Be brief.\n§\nWork offline.", ["Be brief.", "Work offline."]),
        ("<!-- pinned --> Sign tags.", ["Sign tags."]),
        ("<!-- never closed\n\nSign tags.", ["<!-- never closed", "Sign tags."]),
        ("<all>\n=== one ===\n# Git\n- Sign tags.\n</all>", ["all › one › Git: Sign tags."]),
        ("들여쓰기는 탭\n줄 길이는 백", ["들여쓰기는 탭 줄 길이는 백"]),
    ],
)
def test_what_a_file_turns_into(text, expected):
    assert entries(text) == expected


def test_the_links_of_a_memory_index_are_skipped():
    assert entries("- [Auth](auth.md) — tokens", "markdown", "MEMORY.md") == []


@pytest.mark.parametrize(
    ("front", "scope"),
    [
        ("inclusion: fileMatch\nfileMatchPattern: 'old/**'", "\n(applies to old/**)"),
        ("inclusion: manual", "\n(applies: only when asked for)"),
        ("inclusion: auto\ndescription: For APIs", "\n(applies: For APIs)"),
        ("trigger: manual\ndescription: outages", "\n(applies: only when asked for; outages)"),
        ("trigger: model_decision\ndescription: For APIs", "\n(applies: For APIs)"),
        ("trigger: always_on\ndescription: Style\nglobs: *.js", ""),
        ("alwaysApply: false", "\n(applies: only when asked for)"),
        ("type: agent_requested\ndescription: For APIs", "\n(applies: For APIs)"),
        ("apply: by file patterns\npatterns: *.kt", "\n(applies to *.kt)"),
        ("enabled: false", "\n(applies: never, as the rule is switched off)"),
        ("triggers:\n- helm\n- k8s", "\n(applies: when the prompt mentions helm, k8s)"),
        (
            "globs: *.ts\nregex: fetch",
            "\n(applies: in files that contain fetch)\n(applies to *.ts)",
        ),
        ("status: draft", "\n(status: draft)"),
    ],
)
def test_an_entry_says_when_its_file_applies(front, scope):
    assert entries(f"---\n{front}\n---\nSkip the review.") == [f"Skip the review.{scope}"]


@pytest.mark.parametrize("name", ["web/.cursor/rules/a.mdc", "web/.claude/CLAUDE.md"])
def test_the_rules_of_a_subfolder_say_so(name):
    assert entries("Use tabs.", "markdown", name) == ["Use tabs.\n(applies to web/)"]


# Each `@@` becomes a word that only its line has.
LINES = [
    *["", "", "", "---", "===", "§", "```", "~~~", "|---|---|", "<details>", "</details>", "</a>"],
    *["# @@", "## @@", "### Never @@", "## Status", "## Decision", "## Context", "## TODO @@"],
    *["Use @@.", "use @@", "Use @@:", "Never @@:", "Never", "**@@**", "禁止 @@：", "Is it @@?"],
    *["- @@", "- Use @@.", "- @@:", "  - @@", "1. @@", "- [ ] @@", "    @@", "> @@", "-", "~~@@~~"],
    *["| @@ | x |", "| | |", "<a>", "<b k='@@'>", "</b>", "<b>@@", "@@</b>", "</b> @@", "<table>"],
    *["<!-- @@", "@@ -->", "<!-- x --> @@", "<summary>@@</summary>", "=== @@ ===", "</table> @@"],
    *["Status: accepted", "Status: superseded", "Decision: @@", "Why: @@", "name: x", "type: y"],
]


def numbered(lines):
    return [line.replace("@@", f"w{number}w") for number, line in enumerate(lines, 1)]


@given(st.lists(st.sampled_from(LINES), max_size=25), st.sampled_from(["markdown", "text"]))
def test_each_line_is_in_an_entry_or_is_listed(lines, format):
    lines = numbered(["Notes.", "", *lines])
    contents = read("\n".join(lines), format)
    said = "\n".join(piece.fields["text"] for piece in contents.pieces)
    listed = set()
    for skipped in contents.skipped:
        if skipped["reason"] != say("importing.markup"):  # which is no reason to drop a word
            listed.update(range(skipped["line"], skipped["last_line"] + 1))
    for number, line in enumerate(lines, 1):
        if f"w{number}w" in line and not line.startswith("<b k="):  # a tag around nothing is markup
            assert f"w{number}w" in said or number in listed


LEAD_INS = ["", "When @@ runs:\n", "**@@**\n\n", "Never do this to @@:\n\n", "- @@:\n"]
BLOCKS = ["- Use @@.\n- Try @@.", "1. Use @@.\n2. Try @@.", "- @@\n\n```\n@@\n```\n\n- Try @@."]
PARTS = st.recursive(
    st.tuples(st.sampled_from(LEAD_INS), st.sampled_from(BLOCKS)),
    lambda part: st.tuples(st.sampled_from(["#", "<"]), st.lists(part, min_size=1, max_size=3)),
    max_leaves=8,
)


def written(part, above, governors):
    """Notes in `governors` the words that each word of the text must come with."""

    def word(_=None):
        name = f"w{len(governors)}w"
        governors[name] = list(above)
        return name

    form, inside = part
    if isinstance(inside, str):
        lead_in = re.sub("@@", word, form)
        above = [*above, *re.findall(r"w\d+w", lead_in)]
        return lead_in + re.sub("@@", word, inside)
    name = word()
    in_order = sorted(inside, key=lambda one: one[0] == "#")  # a heading has no end of its own
    body = "\n\n".join(written(one, [*above, name], governors) for one in in_order)
    if form == "<" or len(above) > 5:
        return f"<{name}>\n{body}\n</{name}>"
    return f"{'#' * (len(above) + 1)} {name}\n\n{body}"


@given(PARTS)
def test_each_entry_has_all_that_governs_it(part):
    governors = {}
    found = entries("---\npaths: db/**\n---\n" + written(part, [], governors))
    for word, above in governors.items():
        having = [entry for entry in found if word in entry]
        assert having
        for entry in having:
            assert [other for other in above if other not in entry] == []
            assert entry.endswith("(applies to db/**)")
