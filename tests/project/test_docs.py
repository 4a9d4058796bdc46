"""Runs the `$ emberline-cli ...` lines of the documents' console blocks; `# exits N` ends a line that fails."""
import os
import re
import shutil
import unittest

from project import CLI, ROOT, ScratchCase, run

PAGES = sorted([*ROOT.glob("README.md"), *ROOT.glob("docs/*.md")])


def commands_in(page):
    for block in re.findall(r"(?ms)^ *```console\n(.*?)^ *```", page.read_text()):
        for line in re.findall(r"(?m)^ *\$ (.*)", block.replace("\\\n", "")):
            if re.search(r"(^|\| *)emberline-cli ", line):
                yield line


class Documents(ScratchCase):
    def test_commands_work(self):
        path = {"PATH": f"{CLI.parent}{os.pathsep}{os.environ['PATH']}"}
        count = 0
        for page in PAGES:
            # A page's commands run in order in one folder, since one may read what another wrote.
            folder = self.scratch / page.stem
            shutil.copytree(ROOT / "examples", folder / "examples")
            for command in commands_in(page):
                count += 1
                status = re.search(r"# exits (\d+)$", command)
                with self.subTest(page=page.name):
                    run("bash", "-o", "pipefail", "-c", command,
                        status=int(status[1]) if status else 0, cwd=folder, env=path)
        self.assertGreater(count, 0)

    def test_links_lead_to_files(self):
        for page in PAGES:
            prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text())
            for target in re.findall(r"\]\((?!\w+:)([^)#\s]+)", prose):
                with self.subTest(page=page.name):
                    self.assertTrue((page.parent / target).exists(), target)


if __name__ == "__main__":
    unittest.main()
