"""Includes point the way that the table in docs/architecture.md says."""
import graphlib
import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SOURCES = ROOT / "src"


def table():
    """For each folder, the folders and single headers that its row names."""
    page = (ROOT / "docs/architecture.md").read_text()
    rows = re.findall(r"^\| `(\w+)` \|[^|]*\|([^|]*)\|$", page, re.MULTILINE)
    return {folder: set(re.findall(r"[\w/.]+", named)) for folder, named in rows}


def allowed(rows, folder):
    return {folder}.union(*(allowed(rows, named) for named in rows.get(folder, ())))


def includes():
    for path in sorted(SOURCES.rglob("*")):
        if path.suffix in (".c", ".h", ".cpp", ".cl"):
            for header in re.findall(r'^#\s*include "(.*)"', path.read_text(), re.MULTILINE):
                yield path.relative_to(SOURCES), Path(header)


class Includes(unittest.TestCase):
    def test_each_folder_has_a_row(self):
        folders = {path.name for path in SOURCES.iterdir() if path.is_dir()}
        self.assertEqual(folders - set(table()), set())

    def test_they_follow_the_table(self):
        rows = table()
        wrong = [f"{source} includes {header}" for source, header in includes()
                 if not {header.parts[0], str(header)} & allowed(rows, source.parts[0])]
        self.assertEqual(wrong, [])

    def test_no_sub_folders_include_each_other(self):
        folders = graphlib.TopologicalSorter()
        for source, header in includes():
            if min(len(source.parts), len(header.parts)) > 2 and \
                    source.parts[:2] != header.parts[:2]:
                folders.add(source.parts[:2], header.parts[:2])
        folders.prepare()  # raises an error that names the cycle


unittest.main()
