"""The MPI sample, with two ranks on this machine."""
import os
import re
import tempfile
import unittest
from pathlib import Path

from sample_run import run

# Shared memory between the ranks, and no search for network cards.
MPIRUN = ("mpirun --allow-run-as-root --oversubscribe --bind-to none --mca pml ob1 "
          "--mca btl self,vader --mca oob_tcp_if_include lo -n 2").split()


class Ranks(unittest.TestCase):
    def count(self, flags, cache):
        done = run("mpi-primes", "--device cpu -e " + flags, launcher=MPIRUN,
                   CLEAT_CACHE_DIR=str(cache))
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual(done.stdout.count("Passed!"), 1)
        return done.stdout

    def test_two_ranks_split_the_job_and_the_cores_and_share_a_cache(self):
        cache = Path(self.enterContext(tempfile.TemporaryDirectory()), "cold")
        said = self.count("-x 100000", cache)
        self.assertIn("There are 9592 primes below 100000.", said)

        rows = re.findall(r"Rank \d found (\d+)\. Compute units: (\d+)\. Cores:(.*)", said)
        self.assertEqual([int(found) for found, _, _ in rows], [5133, 9592 - 5133])
        shares = [set(map(int, cores.split())) for _, _, cores in rows]
        allowed = os.sched_getaffinity(0)
        self.assertEqual(shares[0] | shares[1], allowed)
        self.assertEqual(shares[0] & shares[1], set() if len(allowed) > 1 else allowed)
        for (_, units, _), share in zip(rows, shares):
            self.assertLessEqual(int(units), len(share))

        # Both ranks wrote the same entries at once. They are whole if nothing is made again.
        def entries():
            return {path: path.stat().st_ino for path in cache.rglob("*") if path.is_file()}
        written = entries()
        self.assertTrue(written)
        self.count("-x 100000", cache)
        self.assertEqual(entries(), written)


if __name__ == "__main__":
    unittest.main()
