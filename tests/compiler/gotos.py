"""Random tangles of `goto` compile for the CPU, and reach NVIDIA's assembler with no loop that has
two entries.

    gotos.py CLEAT [COUNT]
"""
import random
import re
import subprocess
import sys

BRANCH = re.compile(r"\s*(@\S+\s+)?(bra|brx|ret|exit)\b")
LABEL = re.compile(r"\$L__BB\w+")


def tangle(seed):
    chance = random.Random(seed)
    count = chance.randint(2, 6)

    def jump():
        return f"goto part{chance.randrange(count)};"

    lines = ["kernel void tangle(global int *data, int limit) {",
             "int id = get_global_id(0), hash = data[id], turns = 0;", f"if (hash & 1) {jump()}"]
    for part in range(count):
        cases = " ".join(f"case {number}: {jump()}" for number in range(5))
        lines += [f"part{part}: hash = (uint)hash * {31 + 2 * part} + 1;",
                  chance.choice(["", "if (id >= limit) data[id + turns * 999] = hash;"]),
                  chance.choice(["", f"if (++turns < {chance.randint(2, 9)}) {jump()}",
                                 f"if (hash & {2 << part} && ++turns < limit) {jump()}",
                                 f"if (++turns < limit) switch (hash & 7) {{ {cases} }}"])]
    return "\n".join([*lines, "data[id] = hash; }"])


def successors_in(ptx):
    block, falls_through = "start", True
    successors = {block: set()}
    for line in re.sub("//.*", "", ptx).splitlines():
        labels = LABEL.findall(line)
        if labels and line.rstrip().endswith(":"):
            successors[block].update(labels if falls_through else [])
            block, falls_through = labels[0], True
            successors[block] = set()
            continue
        successors[block].update(labels)
        if (branch := BRANCH.match(line)) and not branch[1]:
            falls_through = False
    return successors


def is_reducible(successors):
    """Whether merging each block into its only predecessor leaves one block."""
    while len(successors) > 1:
        for block in list(successors)[1:]:
            before = [each for each in successors if each != block and block in successors[each]]
            if len(before) <= 1:
                after = successors.pop(block)
                for other in before:
                    successors[other] = (successors[other] | after) - {block}
                break
        else:
            return False
    return True


def main():
    cleat, count = sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else 200
    assert not is_reducible({"start": {"a", "b"}, "a": {"b"}, "b": {"a"}})
    failures = 0
    for seed in range(count):
        for target in "cpu", "sm_90":
            done = subprocess.run([cleat, "cc", "--emit", "asm", "-w", "--target", target, "-"],
                                  input=tangle(seed), text=True, capture_output=True)
            if done.returncode or target != "cpu" and not is_reducible(successors_in(done.stdout)):
                print(f"seed {seed}, {target}: {done.stderr[:300] or 'a loop has two entries'}")
                failures += 1
    print(f"{count} kernels, {failures} failures")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
