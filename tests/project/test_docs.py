"""The manual, the manual pages and the completion agree with the program."""
import os
import re
import shutil
import unittest

from project import CLI, ROOT, ScratchCase, run

PAGES = sorted([*ROOT.glob("README.md"), *ROOT.glob("docs/*.md")])
PATH = {"PATH": f"{CLI.parent}{os.pathsep}{os.environ['PATH']}"}


def commands_in(page):
    """Yields each `$ emberline-cli ...` of the console blocks, with the lines of output shown under it."""
    for block in re.findall(r"(?ms)^ *```console\n(.*?)^ *```", page.read_text()):
        for entry in re.split(r"(?m)^ *\$ ", block.replace("\\\n", ""))[1:]:
            command, *shown = entry.splitlines()
            if re.search(r"(^|\| *)emberline-cli ", command):
                yield command, shown


def links_in(page):
    """Yields the file and the anchor of each link within the project."""
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text())
    for name, anchor in re.findall(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)\)", prose):
        yield page.parent / name if name else page, anchor


def anchors_in(page):
    headings = re.findall(r"(?m)^#+ (.*)", re.sub(r"(?s)```.*?```", "", page.read_text()))
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def valid_values(flag):
    """Returns what `summary` lists when `flag` is given a wrong value."""
    example = ROOT / "examples/train-base.json.gz"
    error = run("sh", "-c", '"$@" 2>&1', "sh", CLI, "summary", example, flag, "wrong", status=2)
    return error.split("the valid ones are: ")[1].strip().split(", ")


def complete(*words):
    script = """. "$1"; shift; COMP_WORDS=("$@" ""); COMP_CWORD=$#
                _emberline_cli "$1" "" "${!#}"; echo "${COMPREPLY[@]}" """
    return run("bash", "-c", script, "bash", ROOT / "ui/emberline.bash", CLI, *words).split()


class Documents(ScratchCase):
    def test_commands_work(self):
        count = 0
        for page in PAGES:
            # A page's commands run in order in one folder, since one may read what another wrote.
            folder = self.scratch / page.stem
            shutil.copytree(ROOT / "examples", folder / "examples")
            for command, shown in commands_in(page):
                count += 1
                status = re.search(r"# exits (\d+)$", command)
                with self.subTest(page=page.name):
                    output = run("bash", "-o", "pipefail", "-c", command,
                                 status=int(status[1]) if status else 0, cwd=folder, env=PATH)
                    for line in shown:
                        self.assertRegex(output, "(?m)^" + ".*".join(map(re.escape, line.split("…"))) + "$")
        self.assertGreater(count, 0)

    def test_links_lead_to_files_and_headings(self):
        for page in PAGES:
            for target, anchor in links_in(page):
                with self.subTest(page=page.name, target=target.name):
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors_in(target))

    def test_help_holds_every_page_that_it_links_to(self):
        embedded = re.findall(r">([\w-]+\.md)<", (ROOT / "ui/emberline.gresource.xml").read_text())
        self.assertIn("guide.md", embedded)
        for name in embedded:
            for target, _ in links_in(ROOT / "docs" / name):
                if target.suffix == ".md":
                    self.assertIn(target.name, embedded, name)

    def test_commands_and_flags_are_described(self):
        commands = re.findall(r"(?m)^  ([a-z]+) ", run(CLI, "--help"))
        reference = (ROOT / "docs/command-line.md").read_text()
        man_page = (ROOT / "docs/man/emberline-cli.1").read_text().replace("\\-", "-")
        self.assertIn("explain", commands)
        for command in commands:
            with self.subTest(command=command):
                self.assertIn(f"`{command} ", reference)
                self.assertRegex(man_page, rf'(?m)^\.BI? "?{command}\b')
                self.assertIn(command, complete())
                # Its flags are nvprof's.
                if command != "nvprof":
                    flags = set(re.findall(r"--[a-z-]+", run(CLI, command, "--help")))
                    self.assertEqual(flags - set(re.findall(r"--[a-z-]+", man_page)), set())

    def test_fields_and_kinds_are_described_and_completed(self):
        described = re.findall(r"`([\w:]+)`", (ROOT / "docs/fields.md").read_text())
        for flag in ["--group-by", "--sort-by", "--kind"]:
            with self.subTest(flag=flag):
                values = set(valid_values(flag))
                self.assertEqual(values - set(described), set())
                self.assertEqual(values - {"arg:PATH"}, set(complete("summary", flag)))

    def test_measures_and_finding_rules_are_described(self):
        for page, files, definition in [
                ("gates.md", "gates/ember-measure.c", r'{ "([\w-]+)", N_'),
                ("findings.md", "findings/rule-*.c", r'const EmberFindingRule \w+ =[{\s]+"([\w-]+)"')]:
            with self.subTest(page=page):
                source = "".join(path.read_text() for path in ROOT.glob(f"src/analysis/{files}"))
                defined = set(re.findall(definition, source))
                described = re.findall(r"`([\w-]+)[`:]", (ROOT / "docs" / page).read_text())
                self.assertGreater(len(defined), 0)
                self.assertEqual(defined - set(described), set())


if __name__ == "__main__":
    unittest.main()
