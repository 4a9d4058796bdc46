"""Includes point one way, between the folders of src/ and between those of src/app."""
import graphlib
import re
import unittest

from project import ROOT

SRC = ROOT / "src"
# From the bottom up. Folders on one level do not see each other.
LEVELS = [["base"], ["model"], ["import"], ["query"], ["analysis"], ["render"], ["report"], ["cli", "app"]]
APP_LEVELS = [["state"], ["widgets"], ["views", "table"], ["pages"], ["compare"], ["shell"]]
PROGRAMS = LEVELS[-1]
APP_TOP = {"main.c", "ember-application.c", "ember-application.h", "meson.build"}

SOURCES = {path.relative_to(SRC): path.read_text() for path in sorted(SRC.rglob("*.[ch]"))}
APP_SOURCES = {path: text for path, text in SOURCES.items() if path.parts[0] == "app"}
BY_NAME = {str(path): path for path in SOURCES}


def includes_of(path):
    """Yields the files of src/ that `path` includes. Any other quoted name must be that of a generated file."""
    for name in re.findall(r'(?m)^#\s*include "([^"]+)"', SOURCES[path]):
        if name in BY_NAME:
            yield BY_NAME[name]
        elif (SRC / path.parent / name).exists():
            raise AssertionError(f"{path} must name {name} by its path from src/")


def may_include(levels, folder, other):
    level = {name: height for height, names in enumerate(levels) for name in names}
    return folder == other or level[folder] > level[other]


def module_of(path):
    """A .c and its .h are one module. A .c with no .h belongs to the header that declares its functions."""
    if path.with_suffix(".h") not in SOURCES:
        for function in re.findall(r"(?m)^(?!static)\w.*\n(ember_\w+) \(", SOURCES[path]):
            for header, text in APP_SOURCES.items():
                if header.suffix == ".h" and re.search(rf"\b{function} \(", text):
                    return module_of(header)
    return str(path.with_suffix("")).removesuffix("-private")


class Includes(unittest.TestCase):
    def test_folders_include_downwards(self):
        self.assertGreater(len(SOURCES), len(APP_SOURCES))
        for path in SOURCES:
            for header in includes_of(path):
                folder, other = path.parts[0], header.parts[0]
                with self.subTest(file=str(path), includes=str(header)):
                    if len(header.parts) == 1:
                        self.assertTrue(folder in PROGRAMS or len(path.parts) == 1)
                    else:
                        self.assertTrue(may_include(LEVELS, folder, other))
                    if other == "import" and header.name != "ember-schemas.h":
                        self.assertIn(folder, ["import", *PROGRAMS], "only the programs read files")

    def test_app_has_no_loose_files(self):
        folders = {name for names in APP_LEVELS for name in names}
        self.assertEqual({path.name for path in (SRC / "app").iterdir()}, APP_TOP | folders)

    def test_app_folders_include_downwards(self):
        for path in (path for path in APP_SOURCES if path.name not in APP_TOP):
            for header in (header for header in includes_of(path) if header in APP_SOURCES):
                with self.subTest(file=str(path), includes=str(header)):
                    self.assertNotIn(header.name, APP_TOP)
                    self.assertTrue(may_include(APP_LEVELS, path.parts[1], header.parts[1]))

    def test_app_modules_form_no_circle(self):
        sorter = graphlib.TopologicalSorter()
        for path in APP_SOURCES:
            used = {module_of(header) for header in includes_of(path) if header in APP_SOURCES}
            sorter.add(module_of(path), *(used - {module_of(path)}))
        # On a circle this raises an error that lists it.
        self.assertIn("app/shell/ember-window", list(sorter.static_order()))

    def test_widgets_stay_out_of_the_core_and_the_state(self):
        for path, text in SOURCES.items():
            if path.parts[0] != "app" or path.parts[1] == "state":
                with self.subTest(file=str(path)):
                    self.assertIsNone(re.search(r"#\s*include <(gtk|gdk|adwaita)", text))


if __name__ == "__main__":
    unittest.main()
