"""compare, limits and chart, on a stand-in yardstick whose figures come from the ICD files."""
import json
import subprocess
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

BENCH = Path(__file__).resolve().parents[2] / "bench"
STAND_IN = """#!/bin/sh
case $* in
*--list*) echo copy sum ;;
*--peak*) echo '{"threads": 2, "gflops": 100,
                 "memory": [{"mib": 1, "read_gb_s": 20, "copy_gb_s": 10}]}' ;;
*) cat "$OCL_ICD_VENDORS/only.icd" ;;
esac
"""


def record(name, ms):
    return json.dumps({"name": name, "ok": ms is not None, "error": "wrong", "cold_ms": 9,
                       "median_ms": ms, "passes": 1, "read_bytes": 4e6, "written_bytes": 2e6,
                       "flops": 5e7 * (name == "sum")}) + "\n"


class Scripts(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "yardstick").write_text(STAND_IN)
        (self.folder / "yardstick").chmod(0o755)

    def script(self, name, *arguments):
        return subprocess.run([BENCH / name, *arguments], cwd=self.folder, text=True,
                              capture_output=True)

    def compare(self, **times):
        for label, (copy, total) in times.items():
            (self.folder / label).write_text(record("copy", copy) + record("sum", total))
        return self.script("compare", "--bin", "./yardstick", "--json", "run.json",
                           *(f"{label}={label}" for label in times))

    def test_the_best_peer_is_chosen_for_each_workload(self):
        done = self.compare(new=(1, 2), a=(2, 36), b=(8, 16))
        self.assertEqual(done.returncode, 0)
        self.assertEqual(done.stdout.splitlines()[-1],
                         "geomean new: 6.000x vs a, 8.000x vs b, 4.000x vs best; worst copy 2.000x")

    def test_a_failure_of_the_first_label_fails_the_run(self):
        done = self.compare(new=(1, None), a=(2, 36))
        self.assertEqual(done.returncode, 1)
        self.assertIn("FAILED sum", done.stdout)
        self.assertIn("sum (failed)", self.script("chart", "run.json").stdout)

    def test_shares_of_the_limits(self):
        self.compare(new=(1, 2), a=(2, 36))
        self.assertEqual(self.script("limits", "run.json").stdout.splitlines()[-2:],
                         ["| copy | 1.00 | 50% |  |", "| sum | 2.00 | 25% | 25% |"])

    def test_a_slow_reading_loop_does_not_make_writing_free(self):
        self.compare(new=(1, 2), a=(2, 36))
        (self.folder / "peak").write_text(json.dumps(
            {"threads": 2, "gflops": 100, "memory": [{"mib": 1, "read_gb_s": 5, "copy_gb_s": 20}]}))
        done = self.script("limits", "run.json", "--peak", "peak")
        self.assertIn("| copy | 1.00 | 30% |", done.stdout)

    def test_a_gain_and_the_equal_loss_are_equally_long_bars(self):
        self.compare(new=(1, 8), a=(4, 2))
        chart = ElementTree.fromstring(self.script("chart", "run.json").stdout)
        gain, loss, mean = [(float(bar.get("x")), float(bar.get("width")))
                            for bar in chart.findall("{*}rect")[2:]]
        self.assertGreater(gain[1], 100)
        self.assertEqual(loss, (gain[0] - gain[1], gain[1]))
        self.assertEqual(mean, (gain[0], 0))


if __name__ == "__main__":
    unittest.main()
