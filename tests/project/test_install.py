"""Installs with DESTDIR, so that the programs run from a prefix other than the one they were built for."""
import configparser
import shutil
import unittest

from project import BUILD, LANGUAGES, ROOT, ScratchCase, run

APP_ID = "org.emberline.Emberline"


class Installed(ScratchCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        run("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", cls.scratch / "staged")
        cls.cli = next(cls.scratch.glob("staged/**/bin/emberline-cli"))
        cls.window = cls.cli.with_name("emberline")
        cls.share = cls.cli.parents[1] / "share"

    def test_files(self):
        programs = ["emberline", "emberline-cli", "emberline-dask"]
        for name in [f"applications/{APP_ID}.desktop", f"metainfo/{APP_ID}.metainfo.xml",
                     f"glib-2.0/schemas/{APP_ID}.gschema.xml", f"icons/hicolor/scalable/apps/{APP_ID}.svg",
                     f"icons/hicolor/symbolic/apps/{APP_ID}-symbolic.svg", "emberline/gschemas.compiled",
                     *(f"man/man1/{program}.1" for program in programs),
                     *(f"bash-completion/completions/{program}" for program in programs),
                     *(f"locale/{language}/LC_MESSAGES/emberline.mo" for language in LANGUAGES)]:
            self.assertTrue((self.share / name).is_file(), name)

    def test_example_opens(self):
        self.assertIn("trace-json", run(self.cli, "info", self.share / "emberline/train-base.json.gz"))

    def test_dask_is_optional(self):
        self.assertIn("--scheduler", run(self.cli.with_name("emberline-dask"), "--help"))

    def test_only_the_window_links_gtk(self):
        self.assertRegex(run("ldd", self.window), "libgtk-4")
        self.assertNotRegex(run("ldd", self.cli), "libgtk|libadwaita")

    def test_translations_are_found(self):
        korean = self.make_locale("ko")
        self.assertRegex(run(self.cli, "--help", env=korean), "파일")
        self.assertRegex(run(self.window, "--help", env=korean), "--compare.*파일")

    def test_profiles_and_nothing_else_open_in_emberline(self):
        run("update-mime-database", self.share / "mime")
        desktop = configparser.ConfigParser(interpolation=None)
        desktop.read(self.share / f"applications/{APP_ID}.desktop")
        claimed = desktop["Desktop Entry"]["MimeType"].split(";")
        database, gzipped = b"SQLite format 3\0", b"\x1f\x8b\x08\0"
        for name, content, is_ours in [
                ("run.nvvp", database, True), ("RUN.NVPROF", database, True), ("a.pt.trace.json", b"[]", True),
                ("a.pt.trace.json.gz", gzipped, True), ("trace", b'{\n "traceEvents": []}', True),
                ("cpu.folded", b"a;b 1\n", True), ("package.json", b'{"name": "a"}', False),
                ("7_results.db", database, True), ("7_kernel_trace.csv", b"a,b\n", True), ("a.csv", b"a,b\n", False),
                ("a.pftrace", b"\n\0", True), ("host.xplane.pb", b"\n\0", True), ("model.pb", b"\n\0", False),
                ("a.pt.trace.json.zst", b"\x28\xb5\x2f\xfd", True),
                ("mail.sqlite3", database, False), ("a.json.gz", gzipped, False), ("a.log", b"a b\n", False)]:
            (self.scratch / name).write_bytes(content)
            answer = run("gio", "info", "-a", "standard::content-type", self.scratch / name,
                         env={"XDG_DATA_HOME": str(self.share), "GIO_USE_VFS": "local"})
            self.assertEqual(answer.split()[-1] in claimed, is_ours, answer)

    def test_second_launch_opens_in_the_first(self):
        home = self.scratch / "home"
        (home / "elsewhere").mkdir(parents=True)
        shutil.copy(ROOT / "examples/train-slow.json.gz", home / "elsewhere")
        run("xvfb-run", "-a", "dbus-run-session", "--", "sh", ROOT / "tests/project/launch-twice", self.window,
            self.share / "emberline/train-base.json.gz", home / "elsewhere/train-slow.json.gz",
            env={"HOME": str(home), "XDG_DATA_HOME": str(home), "XDG_CONFIG_HOME": str(home)})


if __name__ == "__main__":
    unittest.main()
