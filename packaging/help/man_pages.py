"""Writes help texts as man pages."""
import os
import re
import time

from command_help import Help, Row

SUMMARY = "an OpenCL platform, and tools for every vendor's OpenCL"
DESCRIPTION = (
    "Cleat is an OpenCL driver. Programs reach it through the system's OpenCL loader once it is "
    "registered, and through cleat run in any case. The commands info and doctor work with every "
    "vendor's driver.")
FILES = [
    Row("/etc/OpenCL/vendors/cleat.icd", "Registers the driver with the loader."),
    Row("~/.cache/cleat", "Compiled kernels. It is safe to remove."),
    Row("PREFIX/lib/cleat", "The driver, its compiler, and the built samples."),
    Row("PREFIX/share/doc/cleat", "The manual, the samples' sources, and the licences."),
]


def escape(text: str) -> str:
    for plain, escaped in ("\\", r"\e"), ("-", r"\-"), ("'", r"\(aq"), ("^", r"\(ha"), \
            ("~", r"\(ti"), ("`", ""):
        text = text.replace(plain, escaped)
    return re.sub(r"(?m)^\.", r"\\&.", text)


def as_typed(text: str) -> str:
    """Bold for what is typed as it stands, and italics for what a user replaces."""
    def style(word: re.Match[str]) -> str:
        font = "I" if re.fullmatch("[A-Z]+", word[0]) else "B"
        return rf"\f{font}\%{escape(word[0])}\fR"
    return re.sub(r"[\w~/.-]*\w", style, text)


def tagged(rows: list[Row]) -> list[str]:
    return [f".TP\n{as_typed(row.head)}\n{escape(row.text)}" for row in rows]


def examples(rows: list[Row]) -> list[str]:
    return [f".PP\n.EX\n{escape(row.head)}{escape(row.text and f'  # {row.text}')}\n.EE"
            for row in rows]


def prose(paragraphs: list[str]) -> list[str]:
    return [f".PP\n.nf\n{escape(text)}\n.fi" if "\n " in text else f".PP\n{escape(text)}"
            for text in paragraphs]


def references(names: list[str]) -> list[str]:
    return [",\n".join(f".BR {escape(name)} (1)" for name in names)]


def page(name: str, version: str, summary: str, sections: dict[str, list[str]]) -> str:
    seconds = int(os.environ.get("SOURCE_DATE_EPOCH") or time.time())
    date = time.strftime("%Y-%m-%d", time.gmtime(seconds))
    lines = [f'.TH {name.upper()} 1 {date} "Cleat {version}" "Cleat manual"', ".nh", ".ad l",
             ".SH NAME", rf"{escape(name)} \- {escape(summary)}"]
    for title, parts in sections.items():
        if parts:
            lines += [f".SH {title}", "\n".join(parts).removeprefix(".PP\n")]
    return "\n".join(lines) + "\n"


def synopsis(command: Help) -> list[str]:
    return ["\n.br\n".join(map(as_typed, command.usages))]


def command_page(command: Help, version: str) -> str:
    summary = command.summary[0].lower() + command.summary[1:]
    options = [Row(f"{', '.join(option.names)} {option.value}".strip(), option.text)
               for option in command.options]
    return page(f"cleat-{command.name}", version, summary, {
        "SYNOPSIS": synopsis(command),
        "DESCRIPTION": prose([f"{command.summary}.", *command.paragraphs]),
        "OPTIONS": tagged(options),
        "EXAMPLES": examples(command.examples),
        "SEE ALSO": references(["cleat"]),
    })


def overview_page(overview: Help, settings: list[Row], version: str) -> str:
    return page("cleat", version, SUMMARY, {
        "SYNOPSIS": synopsis(overview),
        "DESCRIPTION": prose([DESCRIPTION, *overview.paragraphs]),
        "COMMANDS": tagged(overview.commands),
        "ENVIRONMENT": tagged(settings),
        "FILES": tagged(FILES),
        "EXAMPLES": examples(overview.examples),
        "SEE ALSO": references([f"cleat-{row.head}" for row in overview.commands]),
    })
