"""No test is left out, whatever was installed when the build was configured."""
import json
import os
import re
import shutil
import unittest
from pathlib import Path

from project import ROOT, ScratchCase, run

# What scripts/test installs, and scripts/run does not.
TEST_TOOLS = {"xvfb-run", "Xvfb", "xauth", "xdotool", "dbus-daemon", "dbus-run-session", "appstreamcli"}


class Suites(ScratchCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        tools = cls.scratch / "bin"
        tools.mkdir()
        for folder in filter(Path.is_dir, map(Path, os.environ["PATH"].split(os.pathsep))):
            for tool in folder.iterdir():
                if tool.name not in TEST_TOOLS and not (tools / tool.name).is_symlink():
                    (tools / tool.name).symlink_to(tool.absolute())
        cls.without_tools = {"PATH": str(tools)}

    def test_every_program_is_listed(self):
        build = self.scratch / "build"
        run("meson", "setup", build, ROOT, env=self.without_tools)
        tests = json.loads((build / "meson-info/intro-tests.json").read_text())
        listed = {re.sub(r"^(.*/)?tests/", "", word) for test in tests for word in test["cmd"]}
        sources = [*ROOT.glob("tests/test-*.c"), *ROOT.glob("tests/window/test-*.c"),
                   *ROOT.glob("tests/project/test_*.py")]
        self.assertGreater(len(sources), 0)
        self.assertEqual({str(path.relative_to(ROOT / "tests")).removesuffix(".c") for path in sources} - listed, set())

    def test_the_window_suite_fails_without_its_tools(self):
        run(ROOT / "tests/window/under-xvfb", shutil.which("true"), status=1, env=self.without_tools)


if __name__ == "__main__":
    unittest.main()
