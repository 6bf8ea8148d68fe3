"""`cmake --install`, and moving what it installed."""
import re
import unittest
from pathlib import Path

from installed import BUILD, InstallationTest


class Install(InstallationTest):
    def test_it_works_where_it_was_put_and_where_it_is_moved(self):
        self.call("cmake", "--install", BUILD, "--component", "Unspecified", "--prefix", "first")
        first = self.folder / "first"
        listed = map(Path, (BUILD / "install_manifest_Unspecified.txt").read_text().splitlines())
        self.assertEqual(set(listed), {path for path in first.rglob("*") if not path.is_dir()})
        self.assertEqual(self.call(first / "lib/cleat/samples/vector-add", "-q", "-e", "-x9",
                                   OCL_ICD_VENDORS=f"{first}/etc/OpenCL/vendors/"), "Passed!\n")

        for page in first.rglob("*.md"):
            for link in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text()):
                self.assertTrue((page.parent / link).exists(), f"{page} links to {link}")

        moved = first.rename(self.folder / "moved to here")
        (self.folder / "cleat").symlink_to(moved / "bin/cleat")
        self.call("cc", moved / "share/doc/cleat/samples/template/program.c", "-lOpenCL")
        self.assertEqual(self.call("./cleat", "run", "--", "./a.out"), "1 4 9 16 25 36 49 64\n")

        # The build tree is still there, so the moved parts must be shown not to use it.
        (moved / "lib/cleat/cleat-compiler").unlink()
        self.assertIn(f"{moved}/lib/cleat/cleat-compiler",
                      self.call("./cleat", "run", "--", "./a.out", status=1, CLEAT_DEBUG="1"))


if __name__ == "__main__":
    unittest.main()
