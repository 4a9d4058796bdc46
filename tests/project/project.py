"""Where things are, and how the tests here run a program."""
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("EMBERLINE_BUILD", ROOT / "build")).resolve()
CLI = BUILD / "src/cli/emberline-cli"
LANGUAGES = (ROOT / "po/LINGUAS").read_text().split()
LOCALES = {"ko": "ko_KR", "pt_BR": "pt_BR"}


def run(*words, status=0, cwd=None, env=None):
    """Returns the standard output of a program, which must exit with `status`."""
    done = subprocess.run([str(word) for word in words], cwd=cwd, env={**os.environ, **(env or {})},
                          stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode != status:
        raise AssertionError(f"{words} exits {done.returncode}, not {status}:\n{done.stdout[-2000:]}{done.stderr}")
    return done.stdout


class ScratchCase(unittest.TestCase):
    """Tests that share a temporary folder."""

    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.scratch = Path(folder.name)

    @classmethod
    def make_locale(cls, language):
        """Compiles a locale, which the system need not have, and returns the environment that selects it."""
        name = LOCALES[language]
        run("localedef", "-i", name, "-f", "UTF-8", cls.scratch / f"{name}.UTF-8")
        return {"LOCPATH": str(cls.scratch), "LC_ALL": f"{name}.UTF-8"}
