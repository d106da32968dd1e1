"""Photographs each view of the console, in both languages, over an invented project.

    python3 scripts/screenshots.py FOLDER

It needs playwright and Chromium.
"""

import json
import random
import shutil
import sys
import threading
from datetime import timedelta
from pathlib import Path

import campaign
from playwright.sync_api import sync_playwright

from memcore import Memory
from memcore.console.server import Console
from memcore.storage import injection_log
from memcore.util import clock

REDLINES = [
    "Never push to main; open a pull request.",
    "删除数据之前先问我。",
    "Name the source of every figure you quote.",
]
ENTRIES = [
    ("decision", "Money is stored as integer cents, never as floats."),
    ("lesson", "上线前先跑 db-check 脚本，上次漏跑导致回滚。"),
    ("fact", "The staging database listens on port 6543."),
    ("fact", "The staging database listens on port 7654."),
    ("decision", "退款必须走原支付渠道，不能退到余额。"),
    ("preference", "List endpoints use cursor pagination, at most 200 rows a page."),
]
VIEWS = ("overview", "audit", "injections", "preview", "memories", "entry")
LOOKS = (("en", "light", 1040), ("zh", "dark", 1040), ("zh", "light", 380), ("en", "dark", 380))


def invented_project(folder):
    memory = Memory(folder)
    memory.anchor("shop")
    memory.capture_many(
        {"text": text, "kind": "redline", "created_at": "2026-08-12"} for text in REDLINES
    )
    memory.capture_many(
        {"text": text, "kind": kind, "created_at": f"2026-11-{day * 4}"}
        for day, (kind, text) in enumerate(ENTRIES, 1)
    )
    corrected = "List endpoints use cursor pagination, at most 500 rows a page."
    memory.supersede("p6", corrected, "exports were too slow")
    memory.feedback("g1", "overruled", "a hotfix went straight to main")
    agent = Memory(folder, actor="agent")
    agent.capture("Run the tests before saying that a fix works.", kind="redline")
    return memory


def log_a_month(memory):
    chance = random.Random(4)
    for back in range(29, -1, -1):
        day = clock.now() - timedelta(days=back)
        prompts = chance.randint(12, 40) if day.weekday() < 5 else chance.randint(2, 7)
        for _ in range(prompts):
            draws = chance.choice([0, 0, 1, 2])
            recalled = sorted({f"p{chance.choice('1112235557')}" for _ in range(draws)})
            run = {
                "time": clock.stamp(day),
                "host": chance.choice(["claude", "workbuddy"]),
                "project": memory.where()["id"],
                "ids": ["g1", "g2", "g3", *recalled],
                "bytes": 390 + 90 * len(recalled),
                "ms": round(chance.uniform(4, 7), 1),
            }
            injection_log.write(memory.caller.home, run)


def answer_where(route):
    """The throw-away folder's path means nothing to a reader."""
    route.fulfill(body=json.dumps({"project": "shop", "folder": "~/code/shop", "warnings": []}))


def open_view(page, view):
    if view == "entry":
        page.locator(".entry", has_text="500 rows").click()
    else:
        page.locator(f'nav a[href="#{view}"]').click()
    if view == "preview":
        page.locator("main textarea").fill("add a refund amount to the order list, 上线前提醒我")
        page.locator("button.primary").click()
    page.wait_for_timeout(400)
    page.locator('main[aria-busy="false"]').wait_for()


def photograph(browser, console, output):
    for locale, scheme, width in LOOKS:
        viewport = {"width": width, "height": 800}
        page = browser.new_page(locale=locale, color_scheme=scheme, viewport=viewport)
        page.route("**/api/where", answer_where)
        page.goto(console.new_link())
        for view in VIEWS:
            open_view(page, view)
            page.screenshot(path=output / f"{view}-{locale}-{scheme}-{width}.png")


def main(output):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with campaign.throw_away_user() as folder:
            memory = invented_project(folder)
            log_a_month(memory)
            with Console(memory) as console:
                threading.Thread(target=console.serve_forever, daemon=True).start()
                photograph(browser, console, output)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
