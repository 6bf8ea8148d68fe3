"""What the tests of installations share."""
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["BUILD_DIR"])


class InstallationTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.addCleanup(self.restore, *self.read_manifest())

    @staticmethod
    def read_manifest():
        """The list of a real installation's files, which its owner needs to remove them."""
        manifest = BUILD / "install_manifest.txt"
        return manifest, manifest.read_text() if manifest.exists() else None

    @staticmethod
    def restore(manifest, content):
        manifest.unlink(missing_ok=True)
        if content is not None:
            manifest.write_text(content)

    def call(self, *command, status=0, **variables):
        """Runs with no driver registered, and an empty cache."""
        environment = {"PATH": os.environ["PATH"], "HOME": str(self.folder),
                       "OCL_ICD_VENDORS": "/nonexistent/", **variables}
        done = subprocess.run(command, cwd=self.folder, env=environment, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=100)
        self.assertEqual(done.returncode, status, done.stdout)
        return done.stdout
