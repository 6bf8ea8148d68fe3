"""Compares the bits that the variants of one kernel give."""
import subprocess
import tempfile

from judge import BUILD, Verdict, environment_for, explain

RUNNER = BUILD / "tests/random/variant_runner"
OPTIONS = ["", "-cl-fast-relaxed-math"]


def canonical(word):
    """A NaN's sign and payload may differ, and so may the sign of the zero from fmin or fmax."""
    return word.lstrip("-") if word.lstrip("-") in ("nan", "0x0p+0") else word


def compare_variants(source, options, settings):
    """The kernel runs in every way under the first of the settings, and once under each other."""
    expected = None
    for number, each in enumerate(settings):
        with tempfile.TemporaryDirectory(prefix="random-variants-") as cache:
            done = subprocess.run([RUNNER, source, f"-w {options}", "first" if number else "all"],
                                  env=environment_for(each, cache), text=True, errors="replace",
                                  capture_output=True)
        if done.returncode != 0 or not done.stdout:
            return Verdict("fail", explain(done))
        for way, _, text in (line.partition(":") for line in done.stdout.splitlines()):
            words = [canonical(word) for word in text.split()]
            expected = expected or words
            if len(set(expected)) < len(expected) // 8:
                return Verdict("invalid", "too few of the results differ from each other")
            wrong = [index for index, word in enumerate(words) if word != expected[index]]
            if wrong:
                width = each.get("CLEAT_CPU_WIDTH") or "unset"
                candidate = each.get("CLEAT_CPU_CANDIDATE") or "unset"
                return Verdict("fail", f"variants differ {way}, with width {width}, candidate "
                               f"{candidate} and options '{options}': {len(wrong)} results, such "
                               f"as number {wrong[0]}, "
                               f"{words[wrong[0]]} and not {expected[wrong[0]]}")
    return Verdict("pass")
