"""Writes the man pages and the completion scripts of a built cleat.

    generate.py CLEAT SETTINGS-PAGE SHARE-FOLDER
"""
import re
import sys
from pathlib import Path

import completion
import man_pages
from command_help import Row, ask, read_all


def read_settings(page: Path) -> list[Row]:
    rows = re.findall(r"(?m)^\| `(CLEAT_\w+)` \| (.*?) \| (.*) \|$", page.read_text())
    return [Row(variable, f"({form}) {effect}") for variable, form, effect in rows]


def main(cleat: Path, settings: Path, share: Path) -> None:
    version = ask(cleat, "--version").split()[1]
    overview, commands = read_all(cleat)
    files = {f"man/man1/cleat-{command.name}.1": man_pages.command_page(command, version)
             for command in commands}
    files["bash-completion/completions/cleat"] = completion.for_bash(commands)
    files["zsh/site-functions/_cleat"] = completion.for_zsh(commands)
    files["man/man1/cleat.1"] = man_pages.overview_page(overview, read_settings(settings), version)
    for name, text in files.items():
        (share / name).parent.mkdir(parents=True, exist_ok=True)
        (share / name).write_text(text)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
