"""The comparing scripts, on a stand-in yardstick and clients whose figures come from the ICD
files."""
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


def rate(name, value, kernel="usual", macros=()):
    client, figure = name.split(".")
    code = json.dumps({"kernels": [kernel], "macros": macros})
    return f"{client}.ok   {figure} (1.0 s): {value} GFLOP/s {code}\n"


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

    def applications(self, **figures):
        for client in "clblast", "clpeak":
            path = self.folder / client
            path.write_text(f'#!/bin/sh\nsed -n "s/^{client}.//p" "$OCL_ICD_VENDORS/only.icd"\n')
            path.chmod(0o755)
        for label, lines in figures.items():
            (self.folder / label).write_text("".join(lines))
        return self.script("applications", "--clients", self.folder, "--only", "clblast", "--only",
                           "clpeak", *(f"{label}={label}" for label in figures))

    def test_clpeak_and_openblas_are_no_part_of_the_mean(self):
        sgemm, native, peak = "clblast.sgemm_1024", "clblast.openblas_sgemm_1024", "clpeak.sp"
        done = self.applications(new=[rate(sgemm, 60), rate(native, 100), rate(peak, 90)],
                                 a=[rate(sgemm, 30), rate(native, 120), rate(peak, 10)])
        self.assertEqual(done.returncode, 0)
        self.assertIn("clpeak geomean new: 9.000x vs a", done.stdout)
        self.assertIn("50% of OpenBLAS's 120.0", done.stdout)
        self.assertEqual(done.stdout.splitlines()[-1],
                         f"geomean new: 2.000x vs a, 2.000x vs best; worst {sgemm} 2.000x")

    def test_a_failure_of_clpeak_fails_the_run(self):
        done = self.applications(new=["clpeak.FAIL sp: no row\n"], a=[rate("clpeak.sp", 1)])
        self.assertEqual(done.returncode, 1)
        self.assertIn("new failed clpeak.sp: no row", done.stdout)

    def test_rows_are_marked_where_the_best_peer_ran_other_code(self):
        names = ["clblast.kernel", "clblast.macro", "clblast.vendor", "clblast.slower"]
        done = self.applications(
            new=[rate(name, 4, macros=["ROWS=1", "VENDOR_ID=1"]) for name in names],
            a=[rate(names[0], 8, kernel="other"), rate(names[1], 8, macros=["ROWS=4"]),
               rate(names[2], 2, macros=["ROWS=1", "VENDOR_ID=2", "A=1"]),
               rate(names[3], 1, kernel="other")],
            b=[rate(name, 2) for name in names[3:]])
        lines = done.stdout.splitlines()
        self.assertEqual([line for line in lines if line.startswith("*")],
                         ["* clblast.kernel: a was given other",
                          "* clblast.macro: a was given ROWS=4"])
        self.assertEqual([line.split(",")[0] for line in lines if "/s *" in line], names[:2])
        self.assertIn("2.000x vs best", lines[-1])


if __name__ == "__main__":
    unittest.main()
