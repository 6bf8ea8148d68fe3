"""Builds kernels as plain C, a batch at a time, and has the runner compare them with a device."""
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
BUILD = Path(os.environ.get("BUILD_DIR", HERE.parents[1] / "build")).resolve()
RUNNER = BUILD / "tests/random/runner"
# It must be a Clang: GCC has no swizzles, no vectors of three and no overloading in C.
CLANG = shlex.split(os.environ.get("REFERENCE_CC", "clang-22"))
FASTER_LINKER = ["-fuse-ld=gold"] if shutil.which("ld.gold") else []
# Undefined behaviour in a kernel traps here, and so counts against the generator, not the device.
COMPILE = [*CLANG, "-std=gnu11", "-O0", "-fwrapv", "-shared", "-fPIC", *FASTER_LINKER,
           f"-I{HERE}", "-Wno-everything", "-Werror=return-type", "-Werror=uninitialized",
           "-fsanitize=undefined", "-fsanitize-trap=all",
           "-fno-sanitize=alignment,null,pointer-overflow,function",
           "-fno-sanitize=signed-integer-overflow,shift-base"]


@dataclass(frozen=True)
class Verdict:
    outcome: str  # "pass", "fail", or "invalid" if plain C gave no single result
    reason: str = ""

    @property
    def symptom(self):
        """The reason, without what changes as a kernel shrinks."""
        return self.outcome, re.sub(r"0x\w+|\d+", "", self.reason)[:40]


def runner_target():
    """Clang's flags for code that the runner can load. The fifth byte of ELF gives its class."""
    with RUNNER.open("rb") as runner:
        return ["-m32", "-msse2"] if runner.read(5)[4] == 1 else []


def braces(numbers, filler=1):
    return "{" + ", ".join(map(str, (list(numbers) + [filler] * 3)[:3])) + "}"


def as_plain_c(source):
    """The few changes that plain_c.h cannot make with macros."""
    code = re.sub(r"(?<!u)long", "slong", source)
    code = re.sub(r"\b(\d+)(U?)L\b", r"__\2INT64_C(\1)", code)
    conversions = [f"#define convert_{kind}(...) __builtin_convertvector(__VA_ARGS__, {kind})\n"
                   for kind in set(re.findall(r"convert_(\w+)", code))]
    return "".join(conversions) + code


def as_case(source):
    """The C that defines a kernel, and its row in the table of cases."""
    launch = json.loads(source.partition("\n")[0].removeprefix("//"))
    name, arguments = launch["kernel"], launch["arguments"]
    passed = [{"NUMBER": str(value), "ALIAS": f"memory[{value}]"}.get(role, f"memory[{index}]")
              for index, (role, value, *_) in enumerate(arguments)]
    described = ["{ROLE_" + ", ".join(map(str, argument)) + "}" for argument in arguments]
    code = as_plain_c(source)
    code += f"static void run_{name}(void *const *memory) {{ {name}({', '.join(passed)}); }}\n"
    row = [json.dumps(name), json.dumps(source), json.dumps(launch["options"] + " -w"),
           f"run_{name}", str(len(launch["size"])), braces(launch["size"]),
           braces(launch["offset"], 0), braces(launch["group"] or [0, 0, 0]),
           "{" + ", ".join(described) + "}"]
    return code, "{" + ", ".join(row) + "},\n"


def explain(done):
    lines = [line.removeprefix("runner: ") for line in done.stderr.splitlines() if line.strip()]
    if done.returncode == -signal.SIGALRM:
        lines.insert(0, "timed out")
    elif done.returncode < 0:
        lines.insert(0, signal.strsignal(-done.returncode))
    return " | ".join(lines)[:600] or f"exit status {done.returncode}"


def environment_for(settings, cache):
    """The runners hold the device to TEST_VECTOR_UNIT."""
    return {**os.environ, "XDG_CACHE_HOME": cache, "CLEAT_DEBUG": "1", "CLEAT_TIERS": "0",
            "TEST_VECTOR_UNIT": settings.get("CLEAT_CPU_ISA", ""), **settings}


class Batch:
    """Kernels with distinct names, built as plain C. Use it in a `with` statement."""

    def __init__(self, sources):
        self.count = len(sources)
        self.folder = tempfile.TemporaryDirectory(prefix="random-kernels-")
        self.library = f"{self.folder.name}/batch.so"
        codes, rows = zip(*map(as_case, sources))
        text = '#include "plain_c.h"\n' + "".join(codes)
        text += "const Case cases[] = {\n" + "".join(rows) + "{0}};\n"
        built = subprocess.run(COMPILE + [*runner_target(), "-xc", "-", "-o", self.library, "-lm"],
                               input=text, text=True, capture_output=True)
        self.build_error = built.returncode and explain(built)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.folder.cleanup()

    def judge(self, settings, launches):
        """One verdict for each kernel. The runner starts again after each that fails."""
        if self.build_error:
            return [Verdict("invalid", self.build_error)] * self.count
        environment = environment_for(settings, self.folder.name)
        verdicts = []
        while len(verdicts) < self.count:
            done = subprocess.run([RUNNER, self.library, str(len(verdicts)), str(launches)],
                                  env=environment, text=True, errors="replace", capture_output=True)
            stages = re.findall(r"^@ (\w+)$", done.stdout, re.MULTILINE)
            verdicts += [Verdict("pass")] * stages.count("pass")
            if len(verdicts) < self.count:
                verdicts.append(Verdict("fail" if stages[-1:] == ["valid"] else "invalid",
                                        explain(done)))
        return verdicts
