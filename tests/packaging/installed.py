"""What the tests of installations share."""
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["BUILD_DIR"])


def needs(*programs):
    missing = [program for program in programs if shutil.which(program) is None]
    return unittest.skipIf(missing, f"missing: {missing}")


def main():
    """Tells CTest of a skip, which is not a pass."""
    result = unittest.main(exit=False, verbosity=2).result
    sys.exit(1 if not result.wasSuccessful() else 77 if result.skipped else 0)


class InstallationTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()

    def call(self, *command, status=0, **variables):
        """Runs with no driver registered, and an empty cache."""
        environment = {"PATH": os.environ["PATH"], "HOME": str(self.folder),
                       "OCL_ICD_VENDORS": "/nonexistent/", **variables}
        done = subprocess.run(command, cwd=self.folder, env=environment, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=100)
        self.assertEqual(done.returncode, status, done.stdout)
        return done.stdout
