#!/usr/bin/env python3
"""Print math/coefficients.h: the polynomials and constants of the mathematical built-ins.

Needs mpmath. From this folder:

    ./coefficients.py | clang-format-22 --assume-filename=a.h > math/coefficients.h

Each polynomial is a weighted least-squares fit at Chebyshev nodes, which is close to the minimax
one. Coefficients are rounded one by one, and the rest are fitted again to make up for it.
"""
import re
import struct
from typing import Any, Callable, NamedTuple

from mpmath import mp  # type: ignore

mp.prec = 320
Real = Any  # an mpmath number
DIGITS = {"float": 24, "double": 53}
QUADRANT_BITS = 20  # in a range reduction without a fused multiply-add
STEPS = 8  # entries in a table of powers of two, from one whole exponent to the next


class Fit(NamedTuple):
    """The function is `head(x) + factor(x) * polynomial(x)`, between `low` and `high`."""

    name: str
    meaning: str
    low: Real
    high: Real
    function: Callable[[Real], Real]
    head: Callable[[Real], Real]
    factor: Callable[[Real], Real]
    terms: dict[str, int]
    unit: Callable[[Real], Real] | None = None  # errors are relative to this, or to the function
    longest_chain: int = 9  # more terms are summed in two chains, which run side by side


def series(name: str, meaning: str, low: Real, high: Real, function: Callable[[Real], Real],
           **terms: int) -> Fit:
    """A function that is 1 at 0, as 1 + x * polynomial(x)."""
    return Fit(name, meaning, low, high, function, lambda x: 1, lambda x: x, terms)


def odd(name: str, meaning: str, limit: Real, function: Callable[[Real], Real],
        **terms: int) -> Fit:
    """An odd function, as r + r * x * polynomial(x) with x = r * r."""
    return series(name, f"({meaning} / r - 1) / x, for x = r * r", 0, limit**2,
                  lambda x: function(mp.sqrt(x)) / mp.sqrt(x), **terms)


def short_exponential(name: str, symbol: str, base: Real) -> Fit:
    """For what a table leaves. A power may round its exponent a little the wrong way."""
    limit = 0.51 / STEPS / mp.log(base, 2)
    return series(name, f"({symbol}^x - 1) / x", -limit, limit, lambda x: base**x,
                  double=7)._replace(longest_chain=4)


def scaled_erfc(limit: Real, **terms: int) -> Fit:
    """Its variable is centred, or the coefficients would be large and cancel."""
    def function(x: Real) -> Real:
        r = 2 * (1 + x) / (1 - x)
        return mp.erfc(r) * mp.exp(r * r) * (r + 2) / 2

    return Fit("erfc", "(erfc(r) * e^(r * r) / (1 - q) - 1) / q, for q = r / (r + 2) = (x + 1) / 2",
               -1, 2 * limit - 1, function, lambda x: 1, lambda x: (x + 1) / 2, terms)


def log_gamma_quotient(x: Real) -> Real:
    return mp.loggamma(x + 1.5) / ((x + 0.5) * (x - 0.5))


def stirling_rest(x: Real) -> Real:
    r = 1 / mp.sqrt(x)
    return (mp.loggamma(r) - (r - 0.5) * mp.log(r) + r - mp.log(2 * mp.pi) / 2) * r


HALF_LN2 = mp.ln2 / 2 * 1.001
QUARTER_PI = mp.pi / 4 * 1.06  # rounding may pick the neighbouring quadrant
ATANH_LIMIT = 3 - 2 * mp.sqrt(2)  # of (m - 1) / (m + 1), for m from sqrt(1/2) to sqrt(2)

FITS = [
    series("exp", "(e^x - 1) / x", -HALF_LN2, HALF_LN2, mp.exp, float=6, double=11),
    series("exp2", "(2^x - 1) / x", -0.5, 0.5, lambda x: 2**x, float=6, double=11),
    series("exp10", "(10^x - 1) / x", -HALF_LN2 / mp.ln10, HALF_LN2 / mp.ln10, lambda x: 10**x,
           float=6, double=11),
    short_exponential("short_exp", "e", mp.e),
    short_exponential("short_exp2", "2", 2),
    short_exponential("short_exp10", "10", 10),
    series("rough_exp2", "(2^x - 1) / x", -0.5, 0.5, lambda x: 2**x, float=5),
    Fit("expm1", "(e^x - 1 - x) / x^2", -HALF_LN2, HALF_LN2, mp.expm1, lambda x: x,
        lambda x: x * x, {"float": 6, "double": 11}),
    odd("sinh", "sinh(r)", 1, mp.sinh, float=3, double=7),
    Fit("log1p", "(log(1 + x) - x) / x^2", mp.sqrt(0.5) - 1, mp.sqrt(2) - 1, mp.log1p, lambda x: x,
        lambda x: x * x, {"float": 9}),
    Fit("log2p1", "(log2(1 + x) / x - log2(e)) / x", mp.sqrt(0.5) - 1, mp.sqrt(2) - 1,
        lambda x: mp.log1p(x) / mp.ln2, lambda x: x * rounded(1 / mp.ln2, DIGITS["float"]),
        lambda x: x * x, {"float": 9}),
    Fit("rough_log2p1", "log2(1 + x) / x", mp.sqrt(0.5) - 1, mp.sqrt(2) - 1,
        lambda x: mp.log1p(x) / mp.ln2, lambda x: 0, lambda x: x, {"float": 8}),
    Fit("twice_atanh", "(2 * atanh(r) / r - 2) / x, for x = r * r", 0, ATANH_LIMIT**2,
        lambda x: 2 * mp.atanh(mp.sqrt(x)) / mp.sqrt(x), lambda x: 2, lambda x: x, {"double": 7}),
    odd("atanh", "atanh(r)", ATANH_LIMIT, mp.atanh, float=3),
    odd("short_atanh", "atanh(r)", 0.0425, mp.atanh, double=5),
    Fit("fine_atanh", "(atanh(r) / r - 1 - x / 3) / x^2, for x = r * r", 0, ATANH_LIMIT**2,
        lambda x: mp.atanh(mp.sqrt(x)) / mp.sqrt(x), lambda x: 1 + x / 3, lambda x: x * x,
        {"double": 7}),
    odd("sin", "sin(r)", QUARTER_PI, mp.sin, float=3),
    odd("sin", "sin(r)", mp.pi / 4 * 1.001, mp.sin, double=6),
    series("cos", "(cos(r) - 1) / x, for x = r * r", 0, QUARTER_PI**2,
           lambda x: mp.cos(mp.sqrt(x)), float=4, double=7),
    odd("wide_sin", "sin(r)", mp.pi / 2, mp.sin, float=4),
    series("wide_cos", "(cos(r) - 1) / x, for x = r * r", 0, (mp.pi / 2)**2,
           lambda x: mp.cos(mp.sqrt(x)), float=4)._replace(unit=lambda x: 1),
    odd("asin", "asin(r)", 0.5, mp.asin, float=5, double=12),
    odd("atan", "atan(r)", 1, mp.atan, float=8, double=20),
    odd("short_atan", "atan(r)", mp.sqrt(2) - 1, mp.atan, double=11),
    Fit("erf", "erf(r) / r, for x = r * r", 0, 1, lambda x: mp.erf(mp.sqrt(x)) / mp.sqrt(x),
        lambda x: 0, lambda x: 1, {"float": 6, "double": 12}),
    Fit("log2_erfc", "log2(erfc(x))", 1, 4, lambda x: mp.log(mp.erfc(x), 2), lambda x: 0,
        lambda x: 1, {"float": 6}, lambda x: 1 / mp.erfc(x)),
    Fit("log2_erfc", "log2(erfc(x + 2))", -1, 4, lambda x: mp.log(mp.erfc(x + 2), 2), lambda x: 0,
        lambda x: 1, {"double": 18}, lambda x: 1 / mp.erfc(x + 2)),
    scaled_erfc(0.84, float=10),
    scaled_erfc(0.933, double=26),
    series("inverse_gamma", "(1 / gamma(1 + x) - 1) / x", -0.5, 0.5, lambda x: mp.rgamma(1 + x),
           double=16),
    Fit("log_gamma", "log(gamma(r)) / ((r - 1) * (r - 2)) - 1 / 2, for x = r - 3 / 2", -0.75, 1,
        log_gamma_quotient, lambda x: 0.5, lambda x: 1, {"float": 13, "double": 30}),
    Fit("stirling", "r * what Stirling's formula leaves of log(gamma(r)), for x = 1 / r^2", 0,
        1 / 64, stirling_rest, lambda x: 0, lambda x: 1, {"float": 2, "double": 6},
        lambda x: mp.loggamma(1 / mp.sqrt(x)) / mp.sqrt(x)),
    Fit("srgb", "The sRGB encoding of x^4", mp.root(0.0031308, 4), 1,
        lambda x: 1.055 * x**(4 / mp.mpf(2.4)) - 0.055, lambda x: 0, lambda x: 1, {"float": 6}),
]


def rounded(value: Real, digits: int, direction: str = "n") -> Real:
    return mp.fadd(value, 0, prec=digits, rounding=direction)


def literal(value: Real, kind: str) -> str:
    text = re.sub(r"\.?0*p", "p", float(value).hex())
    return text + ("f" if kind == "float" else "")


def solve(fit: Fit, kind: str) -> tuple[list[Real], Real]:
    """The coefficients from the lowest power up, and the largest error at a node."""
    terms = fit.terms[kind]
    count = 6 * terms
    nodes = [fit.low + (fit.high - fit.low) * (1 + mp.cospi(mp.mpf(2 * i + 1) / (2 * count))) / 2
             for i in range(count)]
    unit = fit.unit or fit.function
    rows = mp.matrix([[fit.factor(x) * x**power / unit(x) for power in range(terms)]
                      for x in nodes])
    residue = mp.matrix([(fit.function(x) - fit.head(x)) / unit(x) for x in nodes])
    coefficients = []
    for power in range(terms):
        free = rows[:, power:]
        coefficients.append(rounded(mp.lu_solve(free.T * free, free.T * residue)[0], DIGITS[kind]))
        residue -= rows[:, power] * coefficients[-1]
    return coefficients, mp.norm(residue, mp.inf)


def print_chain(name: str, variable: str, coefficients: list[Real], kind: str) -> None:
    """Horner's rule."""
    print(f"{kind} {name} = {literal(coefficients[-1], kind)};")
    for coefficient in reversed(coefficients[:-1]):
        print(f"{name} = multiply_add({name}, {variable}, {literal(coefficient, kind)});")


def print_polynomial(fit: Fit, kind: str) -> None:
    coefficients, error = solve(fit, kind)
    print(f"\n/* {fit.meaning}, from {float(fit.low):.3g} to {float(fit.high):.3g}. "
          f"Error 2^{float(mp.log(error, 2)):.1f}. */")
    print(f"HELPER {kind} {fit.name}_polynomial({kind} x) {{")
    if len(coefficients) <= fit.longest_chain:
        print_chain("sum", "x", coefficients, kind)
        print("return sum; }")
        return
    print(f"{kind} square = x * x;")
    print_chain("odd", "square", coefficients[1::2], kind)
    print_chain("even", "square", coefficients[2::2], kind)
    lowest = literal(coefficients[0], kind)
    print(f"return multiply_add(multiply_add(even, x, odd), x, {lowest}); }}")


def print_parts(name: str, value: Real, kind: str, spare_bits: list[int],
                same_sign: bool = False) -> None:
    """Parts that add up to `value`. One with N spare bits times an N-bit integer is exact."""
    for index, spare in enumerate(spare_bits, 1):
        truncates = same_sign and index < len(spare_bits)
        part = rounded(value, DIGITS[kind] - spare, "d" if truncates else "n")
        print(f"#define {name}_{index}_{kind} ({literal(part, kind)})")
        value -= part


def print_constants(kind: str, exponent_bits: int, words: int) -> None:
    print()
    print_parts("LN2", mp.ln2, kind, [exponent_bits, 0])
    print_parts("LOG10_2", mp.log10(2), kind, [exponent_bits, 0], same_sign=True)
    print_parts("TWO_LOG2E", 2 / mp.ln2, kind, [0, 0])
    print_parts("THIRD", mp.mpf(1) / 3, kind, [0, 0])
    print_parts("HALF_PI", mp.pi / 2, kind, [0, 0])
    print_parts("QUADRANT", mp.pi / 2, kind, [0, 0, 0], same_sign=True)
    print_parts("LOG_PI", mp.log(mp.pi), kind, [0, 0])
    print_parts("STIRLING", (mp.log(2 * mp.pi) - 1) / 2, kind, [0])

    width, word = (32, "uint") if kind == "float" else (64, "ulong")
    with mp.workprec(width * (words + 1)):
        bits = [int(mp.ldexp(2 / mp.pi, width * index)) % 2**width for index in range(words)]
    print("\n/* The bits of 2 / pi, starting with one word before the point. */")
    print(f"static constant {word} two_over_pi_{kind}[] = {{")
    print(", ".join(f"0x{value:0{width // 4}X}" for value in bits), "};")


def with_equal_words(value: Real) -> Real:
    """Right to 20 bits, and picked with half the work by a unit that permutes only words."""
    return struct.unpack(">d", 2 * struct.pack(">d", float(value))[:4])[0]


def print_table(name: str, meaning: str, values: list[Real]) -> None:
    print(f"\n/* {meaning} */\nstatic constant double {name}[] = {{")
    print(", ".join(literal(value, "double") for value in values), "};")


def print_power_tables() -> None:
    print(f"\n#define STEPS {STEPS}\n#define STEP_BITS {STEPS.bit_length() - 1}")
    powers = [2**(mp.mpf(step) / STEPS) for step in range(STEPS)]
    print_table("powers_of_two", "2^(j / STEPS)", powers)
    errors = [mp.log(rounded(power, DIGITS["double"]) / power) for power in powers]
    print_table("power_corrections", "What rounding took from those, as a share of each.",
                [with_equal_words(-error) for error in errors])
    print_table("half_log_errors", "Half of what it added to their logarithms.",
                [with_equal_words(error / 2) for error in errors])


def print_inverse_gamma_table() -> None:
    coefficients, error = mp.chebyfit(lambda x: mp.rgamma(1 + x), [-0.5, 0.5], 26, error=True)
    print("\n/* 1 / gamma(1 + x), from -0.5 to 0.5: each coefficient in two parts, from the "
          f"highest power down. Error 2^{float(mp.log(error, 2)):.1f}. */")
    print("static constant double fine_inverse_gamma[][2] = {")
    for value in coefficients:
        high = rounded(value, DIGITS["double"])
        print(f"{{{literal(high, 'double')}, {literal(value - high, 'double')}}},")
    print("};")


def print_srgb_table() -> None:
    codes = [mp.mpf(code) / 255 for code in range(256)]
    values = [x / 12.92 if x <= 0.04045 else ((x + 0.055) / 1.055)**2.4 for x in codes]
    print("\n/* The linear value of each sRGB code, times 255. */")
    print("static constant float srgb_to_linear[] = {")
    print(", ".join(literal(rounded(255 * value, 24), "float") for value in values), "};")


def main() -> None:
    print("/* Printed by ../coefficients.py. Do not edit. */")
    print("#ifndef CLEAT_BUILTINS_MATH_COEFFICIENTS_H\n#define CLEAT_BUILTINS_MATH_COEFFICIENTS_H")
    print('\n#include "builtins/math/arithmetic.h"')
    print_constants("float", exponent_bits=8, words=8)
    print_constants("double", exponent_bits=11, words=20)
    print(f"\n#define SHORT_HALF_PI_LIMIT {literal(2**QUADRANT_BITS, 'float')}")
    print_parts("SHORT_HALF_PI", mp.pi / 2, "double", [QUADRANT_BITS] * 3 + [0])
    print_parts("SHORT_PI", mp.pi, "float", [16, 0])
    for fit in FITS:
        for kind in fit.terms:
            print_polynomial(fit, kind)
    print_power_tables()
    print_inverse_gamma_table()
    print_srgb_table()
    print("\n#endif")


if __name__ == "__main__":
    main()
