"""Compile files with `cleat cc` and match the output against their FileCheck lines.

    filecheck.py CLEAT FILECHECK FILE...

Each of a file's lines of these forms is one run, whose output and log are matched together:

    // RUN: OPTIONS             must compile; is matched against the CHECK lines
    // FAIL: OPTIONS            must be refused
    // RUN(NAME): OPTIONS       is matched against the NAME lines; FAIL may be named too

A .spvasm file is assembled first, and its comments start with a semicolon.
"""
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

RUN_LINE = re.compile(r"^(?://|;) (RUN|FAIL)(?:\((\w+)\))?:(.*)$", re.MULTILINE)


def check(cleat, filecheck, path, source):
    """The complaint of each run that went wrong."""
    runs = RUN_LINE.findall(path.read_text())
    if not runs:
        yield "it has no RUN or FAIL line"
    for verb, prefix, options in runs:
        compiled = subprocess.run([cleat, "cc", *shlex.split(options), source], cwd=path.parent,
                                  text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        if compiled.returncode != {"RUN": 0, "FAIL": 1}[verb]:
            yield f"{verb}:{options} exited with {compiled.returncode}\n{compiled.stdout[:4000]}"
            continue
        command = [filecheck, "--allow-empty", "--check-prefix", prefix or "CHECK", path]
        matched = subprocess.run(command, input=compiled.stdout, text=True, stderr=subprocess.PIPE)
        if matched.returncode != 0:
            yield f"{verb}:{options}\n{matched.stderr}"


def main():
    cleat, filecheck, *names = sys.argv[1:]
    failures = 0
    for path in (Path(name).resolve() for name in names):
        with tempfile.NamedTemporaryFile(suffix=".spv") as assembled:
            source = path.name
            if path.suffix == ".spvasm":
                source = assembled.name
                subprocess.run(["spirv-as", "--target-env", "spv1.4", path, "-o", source],
                               check=True)
            for complaint in check(Path(cleat).resolve(), filecheck, path, source):
                print(f"{path}: {complaint}")
                failures += 1
    print(f"{len(names)} files, {failures} failures")
    return 1 if failures or not names else 0


if __name__ == "__main__":
    sys.exit(main())
