"""What the .deb and the tarball share: a stripped installation, and facts about Debian packages."""
import functools
import os
import re
import subprocess
import sys
from pathlib import Path


def call(*command: str | Path, folder: Path | None = None, **variables: str) -> str:
    """Returns what the command prints, or ends the program with its complaint."""
    done = subprocess.run(command, cwd=folder, env=dict(os.environ, LC_ALL="C", **variables),
                          capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def version_of(build: Path) -> str:
    return call(build / "bin/cleat", "--version").split()[1]


def install(build: Path, root: Path, prefix: str) -> None:
    """Naming the only component spares install_manifest.txt, the list of a real installation."""
    call("cmake", "--install", build, "--component", "Unspecified", "--prefix", prefix, "--strip",
         DESTDIR=str(root))


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def plain_files(root: Path) -> list[Path]:
    return sorted(path for path in root.rglob("*") if path.is_file() and not path.is_symlink())


def binaries(root: Path) -> list[Path]:
    def is_elf(path: Path) -> bool:
        with path.open("rb") as file:
            return file.read(4) == b"\x7fELF"
    return list(filter(is_elf, plain_files(root)))


@functools.cache
def package_of(file: Path) -> str:
    """dpkg knows some of the files in /usr/lib by their older names in /lib."""
    real = str(file.resolve())
    owners = subprocess.run(["dpkg-query", "--search", real, real.removeprefix("/usr")],
                            capture_output=True, text=True).stdout
    found = re.search(r"(?m)^([^ ,]+): /", owners)
    if found is None:
        sys.exit(f"{file} is in no Debian package, so its licence is unknown")
    return found[1]


def source_of(package: str) -> tuple[str, str]:
    """The name and the version of a package's source."""
    name, version = call("dpkg-query", "--show", "-f", "${source:Package} ${source:Version}",
                         package).split()
    return name, version
