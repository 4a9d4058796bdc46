"""Runs emberline-dask against a real scheduler and two workers, all on the loopback interface."""
import json
import os
import shutil
import signal
import subprocess
import sys
import time
import unittest

from project import CLI, ROOT, ScratchCase, run

SCRIPT = ROOT / "src/cli/emberline-dask"
JOB = ROOT / "examples/job"
LOCAL = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]

# Dask may ask for the route to a public address to learn its own. Here that fails before any socket is used.
LOOPBACK_ONLY = """import sys
def check(event, args):
    if event in ("socket.connect", "socket.bind") and isinstance(args[1], tuple) and args[1][0] != "127.0.0.1":
        raise OSError("only 127.0.0.1 may be used in this test")
sys.addaudithook(check)
"""
# The doomed worker finishes one file and hangs in its second. The other starts only then, so it cannot take them all.
DOOMED_CLI = """#!/bin/sh
[ ! -e "{0}/first" ] || {{ touch "{0}/midway"; exec sleep 600; }}
touch "{0}/first"
exec "{1}" "$@"
"""
SURVIVING_CLI = """#!/bin/sh
until [ -e "{0}/midway" ]; do sleep 0.1; done
exec "{1}" "$@"
"""


def find_python():
    for python in [sys.executable, "/usr/bin/python3"]:
        probe = "import importlib.util, sys; sys.exit(not importlib.util.find_spec('distributed'))"
        if subprocess.run([python, "-c", probe], check=False).returncode == 0:
            return python
    raise AssertionError("This test needs python3-distributed")


def wait_until(condition):
    """The limit only turns a hang into a message."""
    deadline = time.monotonic() + 200
    while not condition():
        assert time.monotonic() < deadline, "the cluster hangs"
        time.sleep(0.1)


def stop(process):
    if process.poll() is None:
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


class Cluster(ScratchCase):
    def start(self, name, module, *flags, cli=""):
        home = self.scratch / name
        home.mkdir()
        (home / "emberline-cli").write_text(cli.format(self.scratch, CLI))
        (home / "emberline-cli").chmod(0o755)
        with open(home / "log", "wb") as log:
            process = subprocess.Popen([self.python, "-m", f"distributed.cli.{module}", *LOCAL, *flags], cwd=home,
                                       env={**self.env, "PATH": f"{home}:{os.environ['PATH']}"},
                                       stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True)
        self.addCleanup(stop, process)
        return process

    def start_worker(self, name, cli):
        return self.start(name, "dask_worker", self.address, "--nthreads", "1", "--no-nanny", cli=cli)

    def ask(self, *words):
        process = subprocess.Popen([self.python, SCRIPT, "--scheduler", self.address, *words], env=self.env, text=True,
                                   stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True)
        self.addCleanup(stop, process)
        return process

    def setUp(self):
        self.python = find_python()
        (self.scratch / "sitecustomize.py").write_text(LOOPBACK_ONLY)
        self.env = {**os.environ, "PYTHONPATH": str(self.scratch), "HOME": str(self.scratch),
                    "TMPDIR": str(self.scratch), "PATH": f"{CLI.parent}:{os.environ['PATH']}"}
        info = self.scratch / "scheduler.json"
        self.start("scheduler", "dask_scheduler", "--port", "0", "--scheduler-file", info)
        wait_until(lambda: info.exists() and info.read_text().rstrip().endswith("\n}"))
        self.address = json.loads(info.read_text())["address"]

    def test_a_worker_dies_midway(self):
        doomed = self.start_worker("doomed", DOOMED_CLI)
        self.start_worker("surviving", SURVIVING_CLI)
        wait_until(lambda: all("Registered to" in (self.scratch / name / "log").read_text()
                               for name in ["doomed", "surviving"]))
        asking = self.ask(JOB, "--", "--format", "json")
        wait_until(lambda: (self.scratch / "midway").exists() or asking.poll() is not None)
        stop(doomed)
        out, err = asking.communicate(timeout=200)
        self.assertEqual(asking.returncode, 0, err)
        self.assertEqual(out, run(CLI, "ranks", JOB, "--format", "json"))
        self.assertEqual(json.loads(out)["straggler"], 4)

        with self.subTest("bad files are named, and the rest are analysed"):
            damaged = shutil.copytree(JOB, self.scratch / "damaged")
            (damaged / "rank1.json.gz").write_text("nothing of use")
            asking = self.ask("--keep", self.scratch / "kept", damaged, self.scratch / "absent.json")
            out, err = asking.communicate(timeout=200)
            self.assertEqual(asking.returncode, 3, err)
            self.assertIn("rank1.json.gz: It is not a profile", err)
            self.assertIn("absent.json: No worker has a file there", err)
            self.assertEqual(out, run(CLI, "ranks", self.scratch / "kept"))
            self.assertIn("Rank 1 is missing", out)


if __name__ == "__main__":
    unittest.main()
