"""Starter adapters: a working program around a placeholder, for the owner of a library to fill in."""

import os
import shlex
from dataclasses import dataclass
from importlib import resources
from pathlib import Path

from mdscheck.errors import MdscheckError
from mdscheck.support import shell


@dataclass(frozen=True)
class _Starter:
    file: str
    runner: tuple[str, ...] = ()
    needs: str = ""


_STARTERS = {
    "python": _Starter("adapter.py"),
    "r": _Starter("adapter.R", ("Rscript",), "It needs the R package jsonlite. "),
    "octave": _Starter("adapter.m", ("octave-cli", "-qf")),
    "javascript": _Starter("adapter.mjs", ("node",)),
    "julia": _Starter("adapter.jl", ("julia", "--startup-file=no")),
    "rust": _Starter("adapter.rs"),
}
LANGUAGES = tuple(_STARTERS)


def create(language: str, folder: Path) -> str:
    """Write the starter for one of `LANGUAGES` into ``folder``, and return what the user should do next."""
    if language not in _STARTERS:
        raise MdscheckError(f"language must be one of {', '.join(LANGUAGES)}, not {language!r}")
    starter = _STARTERS[language]
    path = folder / starter.file
    source = (resources.files("mdscheck.catalogue") / "starters" / starter.file).read_bytes()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            file.write(source)
    except OSError as error:
        cause = "it exists already, and is left as it is" if os.path.lexists(path) else error.strerror
        raise MdscheckError(f"{path}: cannot write: {cause}") from None
    commands = "".join(f"  {shell.join(command)}\n" for command in _commands(language, path))
    return (
        f"Wrote {path}. Put your library's call in place of the line marked PLACEHOLDER.\n"
        f'Until then it refuses every case with "not implemented". {starter.needs}To run it:\n{commands}'
    )


def _commands(language: str, path: Path) -> list[list[str]]:
    if language == "python":
        return [["mdscheck", "run", f"py:{path}:Adapter"]]
    # A leading ./ keeps a program from being sought on PATH, and a name from being read as an option.
    source = path.as_posix() if path.is_absolute() else f"./{path.as_posix()}"
    if language == "rust":
        extension = ".exe" if os.name == "nt" else ""
        program = source.removesuffix(".rs") + "-rs" + extension
        build = ["rustc", "-O", source, "-o", program]
        return [build, ["mdscheck", "run", f"cmd:{shlex.quote(program)}"]]
    return [["mdscheck", "run", f"cmd:{shlex.join([*_STARTERS[language].runner, source])}"]]
