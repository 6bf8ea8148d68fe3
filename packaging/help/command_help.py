"""Reads what `cleat --help` and `cleat COMMAND --help` print.

A help text is a usage line and then paragraphs. Indented rows are options, whose first column ends
at two spaces, unless they follow the line "Examples:" or "Commands:".
"""
import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

WORD = r"[a-z][\w.]*"

# How a value is completed, by the name that stands for it.
KINDS = {"FILE": "file", "REPORT": "file", "DIR": "folder", "PROGRAM": "program"}
SUGGESTIONS = {"PATTERN": ["cpu", "gpu"]}


@dataclass
class Row:
    head: str
    text: str


@dataclass
class Option:
    names: list[str]
    value: str  # empty if it takes none
    text: str

    @property
    def kind(self) -> str:
        """What the value is: "file", "folder", "program", or nothing."""
        return KINDS.get(re.split(r"\W", self.value)[0], "")

    @property
    def choices(self) -> list[str]:
        """From a value like a|b, or a text like "a, b or c" or "a, or one such as b or c"."""
        if not self.value or self.kind:
            return []
        if not re.search("[A-Z]", self.value):
            return [word for word in self.value.split("|") if word != "..."]
        listed = re.match(rf"({WORD}(?:, {WORD})+),? or ({WORD})", self.text)
        if listed:
            return [*listed[1].split(", "), listed[2]]
        named = re.findall(rf"such as ({WORD})(?: or ({WORD}))?", self.text)
        if named:
            opening = re.findall(rf"^({WORD}),", self.text)
            return opening + [word.rstrip(".") for pair in named for word in pair if word]
        return SUGGESTIONS.get(self.value, [])


@dataclass
class Help:
    name: str  # empty for cleat itself
    usages: list[str]
    summary: str = ""
    paragraphs: list[str] = field(default_factory=list)
    options: list[Option] = field(default_factory=list)
    examples: list[Row] = field(default_factory=list)
    commands: list[Row] = field(default_factory=list)

    @property
    def operand(self) -> str:
        """What follows the options: "file", "program", or nothing."""
        required = re.sub(r"\[[^\[\]]*(\[[^\]]*\])?\]", "", self.usages[0])
        return KINDS.get(re.split(r"\W", required.split()[-1])[0], "")


def rows_of(lines: list[str], first_word: str) -> list[Row]:
    """A line continues the row above it, unless it begins with the pattern `first_word`."""
    rows: list[Row] = []
    for line in lines:
        if not rows or re.match(first_word, line):
            head, _, text = line.strip().partition("  ")
            rows.append(Row(head, text.strip()))
        else:
            rows[-1].text = f"{rows[-1].text} {line.strip()}".strip()
    return rows


def option_of(row: Row) -> Option:
    words = row.head.replace(", -", " -").split()
    return Option([word for word in words if word.startswith("-")],
                  " ".join(word for word in words if not word.startswith("-")), row.text)


def parse(name: str, text: str) -> Help:
    usage, *blocks = text.rstrip().split("\n\n")
    page = Help(name, [" ".join(f"cleat{words}".split())
                       for words in re.split(r"(?:Usage:|\n) +cleat", usage)[1:]])
    for block in blocks:
        lines = block.splitlines()
        if lines[0] == "Examples:":
            page.examples += rows_of(lines[1:], r"  \S")
        elif lines[0] == "Commands:":
            page.commands += rows_of(lines[1:], r"  \S")
        elif re.match(" +-", lines[0]):
            page.options += map(option_of, rows_of(lines, " {2,6}-"))
        elif name and not page.summary:
            page.summary = block.removesuffix(".")
        else:
            page.paragraphs.append(block)
    return page


def ask(cleat: Path, *words: str) -> str:
    return subprocess.check_output([cleat, *words], text=True)


def read_all(cleat: Path) -> tuple[Help, list[Help]]:
    """The overview, and the help of each command."""
    overview = parse("", ask(cleat, "--help"))
    return overview, [parse(row.head, ask(cleat, row.head, "--help")) for row in overview.commands]
