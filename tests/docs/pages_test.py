"""Keeps the examples and links of the README and docs/ true.

Usage: pages_test.py BUILD_FOLDER [TEST...]

Each page gets an empty folder with the starter as orders.yaml and the library under scenarios/. Its blocks
are taken by their language:

  yaml, csv  One that starts with `# NAME` is saved under that name, for every page. Each scenario must load,
             and one without `duration` or `extends` is laid over the starter.
  sh         If it calls pubsim, each line is run.
  console    Each `$` line is run, and must print what follows it. A first or last line `...` stands for more.

`<!-- Not run: REASON -->` on the line before a block exempts it. With PUBSIM_UPDATE_DOCS=1, output that has
changed is written into the page. The figures that the text around it quotes are left to you.
"""

import difflib
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BUILD = Path(sys.argv.pop(1)).resolve()
SOURCE = Path(__file__).resolve().parents[2]
PAGES = [SOURCE / "README.md", *sorted((SOURCE / "docs").rglob("*.md"))]
BLOCK = re.compile(r"(?ms)^(?P<exempt><!-- Not run: [^\n]+ -->\n)?```(?P<language>\w*)\n(?P<text>.*?)^```$")
LINK = re.compile(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)")
FILE_NAME = re.compile(r"# (\S+\.\w+)\n")

# Commands that make what a page takes its reader to have.
GIVEN = {
    "import.md": f"cp -r '{SOURCE}'/tests/docs/infrastructure/* .",
    "reports.md": """pubsim run orders.yaml --set duration=25m --seeds 7 --db results.db
        for n in 3 4; do
          pubsim sweep orders.yaml --set "sweep.vary={consumers.billers.replicas: [$n]}" --db results.db
        done""",
}
# A page is skipped without the program that it needs.
NEEDS = {"alerts.md": "promtool"}


def blocks_of(page: Path, *languages: str) -> list[str]:
    return [block["text"] for block in BLOCK.finditer(page.read_text())
            if block["language"] in languages and not block["exempt"]]


def excerpt(printed: list[str], shown: list[str]) -> list[str]:
    """The part of what was printed that a page means to show, found even if its figures have changed."""
    def nearest(line: str, lines: list[str]) -> int:
        return lines.index(difflib.get_close_matches(line, lines, n=1, cutoff=0)[0])

    if shown == ["..."] or not printed:
        return shown if printed else []
    if shown[:1] == ["..."]:
        return ["...", *excerpt(printed[nearest(shown[1], printed):], shown[1:])]
    if shown[-1:] == ["..."]:
        return [*printed[:nearest(shown[-2], printed) + 1], "..."]
    return printed


class ExamplesTest(unittest.TestCase):
    maxDiff = None

    def shell(self, script: str) -> str:
        """Gives what a terminal would show. Exit status 1 without a complaint is a verdict, and no error."""
        done = subprocess.run(
            ["bash", "-c", script], cwd=self.folder, capture_output=True, encoding="utf-8", check=False,
            env={**os.environ, "PATH": f"{self.folder}/bin:{BUILD}:{os.environ['PATH']}", "COLUMNS": "100"})
        self.assertLessEqual(done.returncode, 0 if done.stderr else 1, f"{script}\n{done.stderr}")
        self.assertGreaterEqual(done.returncode, 0, script)
        return done.stderr + done.stdout

    def furnish(self, page: Path) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "scenarios").symlink_to(SOURCE / "scenarios")
        self.shell("pubsim init > orders.yaml")
        for text in (text for other in PAGES for text in blocks_of(other, "yaml", "csv")):
            if name := FILE_NAME.match(text):
                with open(self.folder / name[1], "x", encoding="utf-8") as file:
                    file.write(text)
        self.shell(GIVEN.get(page.name, ""))

    def as_run(self, block: re.Match[str]) -> str:
        """Runs a block's commands, and gives the block with the output that they really have."""
        if block["exempt"]:
            return block[0]
        if block["language"] == "sh" and re.search(r"(^|\| )pubsim ", block["text"], re.M):
            for line in block["text"].replace("\\\n", "").splitlines():
                self.shell(line)
        if block["language"] != "console":
            return block[0]
        lines = []
        for step in re.split(r"^\$ ", block["text"], flags=re.M)[1:]:
            command, *shown = step.splitlines()
            lines += [f"$ {command}", *excerpt(self.shell(command).splitlines(), shown)]
        return "\n".join(["```console", *lines, "```"])

    def load(self, text: str) -> None:
        if name := FILE_NAME.match(text):
            if name[1].endswith(".yaml"):
                self.shell(f"pubsim check {name[1]}")
            return
        is_whole = re.search(r"^(duration|extends):", text, re.M)
        (self.folder / "example.yaml").write_text(text if is_whole else "extends: orders.yaml\n" + text)
        self.shell("pubsim check example.yaml")

    def test_commands_print_what_is_shown_and_scenarios_load(self) -> None:
        self.assertTrue(any(blocks_of(page, "console") for page in PAGES))
        for page in PAGES:
            with self.subTest(page.name):
                if not shutil.which(NEEDS.get(page.name, "bash")):
                    self.skipTest(f"{NEEDS[page.name]} is not installed")
                self.furnish(page)
                true_text = BLOCK.sub(self.as_run, page.read_text())
                if os.environ.get("PUBSIM_UPDATE_DOCS"):
                    page.write_text(true_text)
                self.assertEqual(page.read_text(), true_text, "rewrite it with PUBSIM_UPDATE_DOCS=1")
                for text in blocks_of(page, "yaml"):  # Last, since one may extend what a command wrote.
                    self.load(text)

    def test_an_excerpt_follows_its_figures(self) -> None:
        printed = ["PASS", "backlog 12", "age 3s", "cost $4"]
        stale = ["...", "backlog 10", "age 2s", "..."]
        self.assertEqual(excerpt(printed, stale), ["...", "backlog 12", "age 3s", "..."])
        self.assertEqual(excerpt(printed, ["FAIL"]), printed)


def anchors_of(page: Path) -> set[str]:
    """As GitHub names headings."""
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


class LinksTest(unittest.TestCase):
    def test_links_resolve_and_every_page_has_one(self) -> None:
        linked = {PAGES[0]}
        for page in PAGES:
            for path, anchor in LINK.findall(BLOCK.sub("", page.read_text())):
                with self.subTest(page=page.name, link=path, anchor=anchor):
                    target = (page.parent / path).resolve(strict=True) if path else page
                    if anchor:
                        self.assertIn(anchor, anchors_of(target))
                    if path:
                        linked.add(target)
        self.assertEqual(set(PAGES) - linked, set())


if __name__ == "__main__":
    unittest.main()
