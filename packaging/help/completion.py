"""Writes help texts as completion scripts for bash and zsh."""
import re
import shlex
from dataclasses import replace
from pathlib import Path

from command_help import Help, Option

HELP = Option(["--help"], "", "show the options, and examples")
ZSH_ACTIONS = {"file": "_files", "folder": "_files -/", "program": "_command_names -e", "": " "}
ZSH_OPERANDS = {"file": ["*:file:_files"], "program": ["(-)*::program:_normal"]}


def merged_options(command: Help) -> list[Option]:
    """An option may have a row for each of its values."""
    merged: dict[str, Option] = {}
    for option in [*command.options, HELP]:
        first = merged.setdefault(option.names[-1], option)
        if first is not option and first.choices + option.choices:
            merged[option.names[-1]] = replace(
                first, value="|".join(first.choices + option.choices),
                text=f"{first.text}, or {option.text}")
    return list(merged.values())


def fill(template: str, **parts: str) -> str:
    text = Path(__file__).with_name(template).read_text()
    return re.sub(r"@(\w+)@", lambda found: parts[found[1]], text)


def for_bash(commands: list[Help]) -> str:
    options, values = [], []
    for command in commands:
        names = " ".join(name for option in merged_options(command) for name in option.names)
        options.append(f"    {command.name}) options='{names}' operand='{command.operand}' ;;")
        for option in merged_options(command):
            if option.value:
                cases = " | ".join(f"'{command.name} {name}'" for name in option.names)
                choices = shlex.quote(" ".join(option.choices))
                values.append(f"    {cases}) kind='{option.kind}' choices={choices} ;;")
    return fill("completion.bash.in", commands=" ".join(command.name for command in commands),
                options="\n".join(options), values="\n".join(values))


def zsh_specifications(command: Help) -> list[str]:
    specifications = []
    for option in merged_options(command):
        text = re.sub(r"[\[\]:\\]", r"\\\g<0>", re.split(r"[.;:] ", option.text)[0])
        action = f"({' '.join(option.choices)})" if option.choices else ZSH_ACTIONS[option.kind]
        value = option.value and ":{}:{}".format(option.value.replace(":", r"\:"), action)
        for name in option.names:
            joint = "=" if value and name.startswith("--") else ""
            specifications.append(f"{name}{joint}[{text}]{value}")
    return specifications + ZSH_OPERANDS.get(command.operand, [])


def for_zsh(commands: list[Help]) -> str:
    summaries, cases = [], []
    for command in commands:
        summaries.append("    " + shlex.quote(f"{command.name}:{command.summary}"))
        words = ["_arguments -S", *map(shlex.quote, zsh_specifications(command))]
        cases.append(f"{command.name})\n    " + " \\\n        ".join(words) + "\n    ;;")
    return fill("completion.zsh.in", commands="\n".join(summaries), cases="\n".join(cases))
