"""Every string is extracted and translated, and output for programs is the same in every language."""
import re
import unittest

from project import CLI, LANGUAGES, ROOT, ScratchCase, run

FOR_PROGRAMS = [
    "summary train-base.json.gz",
    "summary nvprof-summary.txt",
    "events train-base.json.gz --limit 200",
    "frames terrain-viewer.log",
    "hotspots katana-scene.json",
    "info train-base.json.gz",
    "findings train-slow.json.gz",
    "compare train-base.json.gz train-slow.json.gz",
    "compare katana-scene.json katana-scene-edited.json",
    "gate terrain-viewer.log --rules terrain-viewer.rules",
    "gate katana-scene.json --rules katana-scene.rules",
]


class Catalogues(ScratchCase):
    def test_every_file_with_strings_is_listed(self):
        marked = re.compile(r"\b(_|N_|C_|NC_|ngettext) ?\(|translatable=")
        found = [path for path in [*ROOT.glob("src/**/*.[ch]"), *ROOT.glob("ui/*.ui")]
                 if marked.search(path.read_text())]
        self.assertEqual({str(path.relative_to(ROOT)) for path in [*found, *ROOT.glob("ui/*.in")]},
                         set((ROOT / "po/POTFILES").read_text().split()))

    def test_catalogues_are_complete_and_sound(self):
        template = self.scratch / "emberline.pot"
        run("xgettext", "--from-code=UTF-8", "-k_", "-kN_", "-kC_:1c,2", "-kNC_:1c,2",
            "--files-from=po/POTFILES", "-o", template, cwd=ROOT)
        for language in LANGUAGES:
            with self.subTest(language):
                catalogue, merged = ROOT / f"po/{language}.po", self.scratch / f"{language}.po"
                run("msgcmp", catalogue, template)
                # Merging marks the printf formats as the sources have them today.
                run("msgmerge", "--quiet", catalogue, template, "-o", merged)
                run("msgfmt", "--check", "-o", self.scratch / "checked.mo", merged)


class Output(ScratchCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.locales = {language: cls.make_locale(language) for language in LANGUAGES}

    def test_text_is_translated(self):
        for locale in self.locales.values():
            self.assertNotEqual(run(CLI, "--help", env=locale), run(CLI, "--help"))

    def assert_same_everywhere(self, command):
        words = [CLI, *command.split()]
        plain = run(*words, cwd=ROOT / "examples")
        for language, locale in self.locales.items():
            with self.subTest(command, language=language):
                translated = run(*words, cwd=ROOT / "examples", env=locale)
                for want, got in zip(plain.splitlines(), translated.splitlines(), strict=True):
                    self.assertEqual(want, got)

    def test_json_and_csv_do_not_change(self):
        for command in FOR_PROGRAMS:
            self.assert_same_everywhere(f"{command} --format json")
            self.assert_same_everywhere(f"{command} --format csv")

    def test_export_does_not_change(self):
        self.assert_same_everywhere("export train-base.json.gz -o -")


if __name__ == "__main__":
    unittest.main()
