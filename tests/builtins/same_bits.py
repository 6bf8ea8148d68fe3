"""The mathematical functions give the same bits at each level with a fused multiply-add.

    same_bits.py RESULT_DIGESTS
"""
import os
import subprocess
import sys

SKIPPED = 77


def digests(**settings):
    run = subprocess.run([sys.argv[1]], env=os.environ | settings, text=True,
                         stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if run.returncode != 0:
        print(run.stdout)
        sys.exit(SKIPPED if run.returncode == SKIPPED else 1)
    return {line for line in run.stdout.splitlines() if line.startswith("digest ")}


def main():
    expected = digests(CLEAT_CPU_ISA="avx2")
    assert expected
    for width in "16", "1":
        differences = expected ^ digests(CLEAT_CPU_ISA="avx512", CLEAT_CPU_WIDTH=width)
        assert not differences, f"AVX-512 at width {width} differs: {sorted(differences)}"


if __name__ == "__main__":
    main()
