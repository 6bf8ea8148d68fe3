"""What the comparing scripts share: taking turns, choosing best rounds, and the table."""
import argparse
import json
import os
import shutil
import statistics
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

Record = dict[str, Any]  # a JSON object
Round = dict[str, Record]  # by name. Each has "ok", and then its figures or an "error".


def is_rate(record: Record) -> bool:
    """Every other figure is a cost."""
    return str(record.get("unit")).endswith("/s")


class Implementation:
    """One label: how to select it, and the records of each round that it has run."""

    def __init__(self, label: str, icd: str, home: Path) -> None:
        self.label = label
        self.icd = icd
        self.rounds: list[Round] = []

        # Every ICD loader accepts a directory; only some accept a file.
        vendors, cache = home / "vendors", home / "cache"
        vendors.mkdir(parents=True)
        cache.mkdir()
        shutil.copyfile(icd, vendors / "only.icd")
        self.environment = dict(
            os.environ,
            OCL_ICD_VENDORS=f"{vendors}/",
            XDG_CACHE_HOME=str(cache),
            CUDA_CACHE_PATH=str(cache / "cuda"),
        )
        self.environment.pop("OCL_ICD_FILENAMES", None)

    def host_environment(self) -> dict[str, str]:
        """For a program in C++ or Python. A driver in PREFIX/etc/OpenCL/vendors may need the newer
        libraries in PREFIX/lib, which it does not get in a process that has loaded the system's."""
        environment = dict(self.environment)
        for prefix in Path(self.icd).resolve().parents[3:4]:
            if (prefix / "conda-meta").is_dir():
                paths = [prefix / "lib" / name for name in ("libstdc++.so.6", "libtbb.so.12")]
                environment["LD_PRELOAD"] = " ".join(str(path) for path in paths if path.exists())
        return environment

    def error(self, name: str) -> str | None:
        """Why there is no figure from some round, or None."""
        records = (each.get(name, {"ok": False, "error": "no result"}) for each in self.rounds)
        return next((record["error"] for record in records if not record["ok"]), None)

    def best(self, name: str, field: str) -> Any:
        """The best figure of all rounds, or None if any round failed."""
        if self.error(name):
            return None
        choose = max if is_rate(self.rounds[0][name]) else min
        return choose(each[name][field] for each in self.rounds)


def run_rounds(
    args: argparse.Namespace, run_round: Callable[[Implementation], Round]
) -> list[Implementation]:
    with tempfile.TemporaryDirectory(prefix="yardstick-") as scratch:
        implementations = [
            Implementation(label, icd, Path(scratch, str(index)))
            for index, (label, icd) in enumerate(args.icds)
        ]
        for number in range(args.rounds):
            shift = number % len(implementations)  # take turns at going first
            for implementation in implementations[shift:] + implementations[:shift]:
                print(f"round {number + 1}/{args.rounds}: {implementation.label}", file=sys.stderr)
                implementation.rounds.append(run_round(implementation))
    return implementations


def summarise(implementations: list[Implementation], names: list[str], field: str) -> Record:
    """Best figures, and the first label's speed-ups wherever both sides passed."""
    first, *others = (implementation.label for implementation in implementations)
    figures = {name: {i.label: i.best(name, field) for i in implementations} for name in names}
    speedups: dict[str, dict[str, float]] = {label: {} for label in others + ["best"]}
    for name, row in figures.items():
        rivals = {label: row[label] for label in others if row[label] is not None}
        if row[first] is None or not rivals:
            continue
        power = -1 if is_rate(implementations[0].rounds[0][name]) else 1
        for label, figure in rivals.items():
            speedups[label][name] = (figure / row[first]) ** power
        speedups["best"][name] = min(speedups[label][name] for label in rivals)
    return {
        "figures": figures,
        "units": {name: record["unit"] for name, record in implementations[0].rounds[0].items()
                  if "unit" in record},
        "speedups": speedups,
        "geomeans": {k: statistics.geometric_mean(v.values()) for k, v in speedups.items() if v},
        "worst": min(speedups["best"], key=speedups["best"].__getitem__, default=None),
    }


def print_table(title: str, labels: list[str], summary: Record) -> None:
    notes = summary.get("notes", {})
    rows = [[title, *labels, *(f"vs {label}" for label in summary["speedups"])]]
    for name, row in summary["figures"].items():
        figures = ["FAILED" if figure is None else f"{figure:.3f}" for figure in row.values()]
        ratios = [f"{s[name]:.2f}x" if name in s else "-" for s in summary["speedups"].values()]
        label = f"{name}, {summary['units'][name]}" if name in summary["units"] else name
        rows.append([label + " *" * (name in notes), *figures, *ratios])
    widths = [max(map(len, column)) for column in zip(*rows)]
    for name, *cells in rows:
        print(name.ljust(widths[0]), *map(str.rjust, cells, widths[1:]), sep="  ")
    for name, note in notes.items():
        print(f"* {name}: {note}")


def describe_means(summary: Record) -> str:
    if summary["worst"] is None:
        return "nothing to compare"
    means = []
    for label, speedups in summary["speedups"].items():
        mean = f"{summary['geomeans'][label]:.3f}x" if speedups else "nothing"
        count, total = len(speedups), len(summary["figures"])
        coverage = f" ({count} of {total})" if count < total else ""
        means.append(f"{mean} vs {label}{coverage}")
    worst = summary["worst"]
    return f"{', '.join(means)}; worst {worst} {summary['speedups']['best'][worst]:.3f}x"


def positive(text: str) -> int:
    if not text.isdigit() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is not a positive whole number")
    return int(text)


def labelled_icd(text: str) -> tuple[str, str]:
    label, _, icd = text.partition("=")
    if not label or not Path(icd).is_file():
        raise argparse.ArgumentTypeError(f"{text} is not LABEL=ICDFILE with an existing file")
    return label, icd


def parse_arguments(parser: argparse.ArgumentParser, rounds: int) -> argparse.Namespace:
    """Adds the arguments that every comparison takes."""
    parser.add_argument("--device", choices=["cpu", "gpu"], default="cpu")
    parser.add_argument("--rounds", type=positive, default=rounds, metavar="R")
    parser.add_argument("--json", metavar="FILE", help="save all figures")
    parser.add_argument("icds", nargs="+", type=labelled_icd, metavar="LABEL=ICDFILE")
    args = parser.parse_args()
    labels = [label for label, _ in args.icds] + ["best"]
    if len(set(labels)) < len(labels):
        parser.error('labels must differ from each other and from "best"')
    return args


def report(
    args: argparse.Namespace,
    implementations: list[Implementation],
    names: list[str],
    titles: dict[str, str],
    command: list[str],
    notes: dict[str, str] | None = None,
) -> int:
    """Prints a table for each field in `titles`, saves the JSON, and returns the exit status.
    Rows that have `notes` are marked."""
    labels = [implementation.label for implementation in implementations]
    summaries = {field: summarise(implementations, names, field) for field in titles}
    for field, summary in summaries.items():
        summary["notes"] = notes or {}
        print_table(titles[field], labels, summary)
        print()
    for implementation in implementations:
        for name in filter(implementation.error, names):
            print(f"{implementation.label} failed {name}: {implementation.error(name)}")

    failed = list(filter(implementations[0].error, names))
    if "median_ms" in summaries:
        print(f"cold geomean {labels[0]}: {describe_means(summaries['cold_ms'])}")
    verdict = f"; FAILED {' '.join(failed)}" if failed else ""
    print(f"geomean {labels[0]}: {describe_means(summaries[list(titles)[-1]])}{verdict}")

    if args.json:
        runs = {i.label: {"icd": i.icd, "rounds": i.rounds} for i in implementations}
        document = {"command": command, "failed": failed, "summaries": summaries, "runs": runs}
        Path(args.json).write_text(json.dumps(document, indent=1) + "\n")
    return 1 if failed else 0
