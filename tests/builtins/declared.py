"""Every function that Clang's opencl-c.h declares for our features links, with its type.

Usage: declared.py LINK_ALL LLVM_PREFIX. Each prototype is given an empty body, so that Clang
mangles it; link_all does the rest.
"""
import itertools
import re
import subprocess
import sys
import tempfile
from pathlib import Path

link_all, llvm = sys.argv[1], Path(sys.argv[2])
features = subprocess.check_output([link_all], text=True).split()


def clang(triple, version, *options, source):
    command = [llvm / "bin/clang", "-cc1", "-x", "cl", "-w", f"-triple={triple}",
               f"-cl-std=CL{version}", "-internal-isystem", llvm / "lib/clang/22/include",
               "-cl-ext=-all," + ",".join("+" + name for name in features), *options]
    return subprocess.run(command, input=source, text=True, check=True,
                          stdout=subprocess.PIPE).stdout


def declarations(triple, version):
    """The header's types, and its prototypes."""
    def lines_of(source):
        return clang(triple, version, "-E", "-P", source=source)

    # For SPIR the base header turns on every extension that it knows.
    base = "#include <opencl-c-base.h>\n"
    macros = clang(triple, version, "-E", "-dM", source=base)
    extensions = re.findall(r"#define ((?:cl_|__opencl_c_)\w+) 1", macros)
    choice = "".join(f"#undef {name}\n" for name in extensions
                     if name not in features and "named_address_space" not in name)
    types = lines_of(base)
    text = lines_of(base + choice + "#include <opencl-c.h>\n")[len(types.rstrip()):]
    text = text.replace("uintptr_t", "ulong" if triple == "spir64" else "uint")  # or some repeat
    statements = [" ".join(part.split()) for part in re.sub(r"#pragma.*", "", text).split(";")]
    return types, [statement for statement in statements if "overloadable" in statement]


with tempfile.TemporaryDirectory() as folder:
    files = []
    seen = set()
    for triple, version in itertools.product(["spir64", "spir"], ["1.2", "3.0"]):
        types, prototypes = declarations(triple, version)
        source = types + "\n#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
        for prototype in prototypes:
            # The same words are another function where a pointer or a size_t means another thing.
            meaning = (prototype, "*" in prototype and version,
                       re.search(r"size_t|ptr_t|ptrdiff_t", prototype) and triple)
            if meaning not in seen:
                source += prototype + " {}\n"
            seen.add(meaning)
        files.append(Path(folder) / f"{triple}-{version}.bc")
        clang(triple, version, "-emit-llvm-bc", "-o", files[-1], source=source)
    sys.exit(subprocess.run([link_all, *files]).returncode)
