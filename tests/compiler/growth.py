"""A kernel that is four times as long gives at most six times the code, and a large one takes the
cheaper roads.

    growth.py CLEAT
"""
import re
import subprocess
import sys
import unittest

CLEAT = sys.argv.pop(1)


def kernel(body, before=""):
    return (f"{before}\nkernel void k(global uint *a) {{ uint i = get_global_id(0), x = a[i];\n"
            f"{body}\n}}")


def row_of_tests(count):
    return kernel("".join(f"if (x == {n}) a[i] = {n * n} + i;\n" for n in range(count)))


def prints(count):
    return kernel("".join(f'if (x & {n + 1}) printf("{n}: %u\\n", x);\n' for n in range(count)))


def node(first, count):
    if count == 1:
        return f"a[i] = i * {first + 2} + {first * first};\n"
    half = count // 2
    return (f"if (x < {first + half}) {{ {node(first, half)} }}"
            f"else {{ {node(first + half, count - half)} }}")


def calls(steps, sites, attribute="__attribute__((noinline))"):
    body = "".join(f"x = (x ^ y >> {n % 13 + 1}) * {2 * n + 3}; y += x;\n" for n in range(steps))
    return kernel("".join(f"x = mixed(x, x + {n});\n" for n in range(sites)) + "a[i] = x;",
                  f"{attribute} uint mixed(uint x, uint y) {{ {body} return y; }}")


def compiled(source, *options):
    command = [CLEAT, "cc", "--emit", "ir", "--isa", "avx512", "--width", "16", *options, "-"]
    return subprocess.run(command, input=source, text=True, stdout=subprocess.PIPE,
                          check=True).stdout


def report(source):
    return subprocess.run([CLEAT, "cc", "--report", "--quick", "-"], input=source, text=True,
                          stdout=subprocess.PIPE, check=True).stdout


def definitions(code):
    return re.findall(r"^define .*?@([\w.]+)\(", code, re.MULTILINE)


class Growth(unittest.TestCase):
    def test_code_grows_as_the_source_does(self):
        for shape, count in (row_of_tests, 20), (prints, 8), (lambda n: calls(n, n // 4), 40):
            small, large = (compiled(shape(size)).count("\n") for size in (count, 4 * count))
            self.assertLessEqual(large, 6 * small, shape)

    def test_lanes_share_one_payload_for_printing(self):
        code = compiled(prints(3))
        self.assertIn("alloca [4 x i64]", code)
        self.assertNotIn("scatter", code)

    def test_a_large_region_stays_a_call(self):
        self.assertEqual(definitions(compiled(kernel(node(0, 20)))), ["k", "cleat_entry"])
        self.assertRegex(compiled(kernel(node(0, 300))), r"call void @packet")

    def test_too_many_branches_rule_vectors_out(self):
        def exits(count):
            tests = "".join(f"x = x * 3 + a[j + {n}]; if (x == {n}) {{ a[{n}] = j; return; }}"
                            for n in range(count))
            return kernel(f"for (uint j = 0; j < i; j++) {{ {tests} }}")

        self.assertIn("<16 x i32>", compiled(exits(20)))
        for source in exits(800), kernel(node(0, 2100)):
            self.assertIn("it has too many branches", report(source))

    def test_a_function_is_inlined_while_that_adds_little(self):
        self.assertNotIn("@mixed", compiled(calls(40, 4)))

    def test_a_function_that_is_called_much_stays_one(self):
        for attribute in "__attribute__((noinline))", "":
            code = compiled(calls(40, 40, attribute))
            self.assertEqual(sum(name.startswith("mixed") for name in definitions(code)), 1)


if __name__ == "__main__":
    unittest.main()
