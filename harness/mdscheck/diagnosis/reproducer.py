"""A few lines in a target's own language that make a failing call without mdscheck."""

from dataclasses import dataclass

import numpy as np

from mdscheck.protocol.messages import Hello, Request
from mdsref.numbers import Array

MAX_ENTRIES = 1100
"""The largest array that is printed: a table of 33 objects, or about two screens."""

_ONE_LINE = 80
"""A matrix with fewer characters than this is written on one line."""


@dataclass(frozen=True)
class _Syntax:
    assign: str
    none: str
    nan: str
    inf: str
    vector: str
    row: str
    between_rows: str
    matrix: str
    simplex: str
    comment: str
    preamble: str = ""


_SYNTAX = {
    "python": _Syntax("{} = {}", "None", "np.nan", "np.inf", "np.array([{}])", "[{}]", ",", "np.array([{}])",
                      "{d} * (1 - np.eye({n}))", "#", "import numpy as np"),
    "r": _Syntax("{} <- {}", "NULL", "NaN", "Inf", "c({})", "c({})", ",", "rbind({})", "{d} * (1 - diag({n}))", "#"),
    "octave": _Syntax("{} = {};", "[]", "NaN", "Inf", "[{}]", "{}", ";", "[{}]", "{d} * (1 - eye({n}))", "%"),
    "javascript": _Syntax("var {} = {};", "null", "NaN", "Infinity", "[{}]", "[{}]", ",", "[{}]", "", "//"),
    "julia": _Syntax("{} = {}", "nothing", "NaN", "Inf", "[{}]", "[{}]", ",", "stack([{}]; dims = 1)", "", "#"),
    "rust": _Syntax("let {} = {};", "None", "f64::NAN", "f64::INFINITY", "vec![{}]", "vec![{}]", ",",
                    "vec![{}]", "", "//"),
}  # fmt: skip


def _numbers(values: Array, syntax: _Syntax) -> str:
    return ", ".join(map(repr, values.tolist())).replace("nan", syntax.nan).replace("inf", syntax.inf)


def _literal(A: Array, syntax: _Syntax) -> str | None:
    n = len(A)
    if A.ndim == 2 and A.shape[1] == n > 3 and syntax.simplex and (A[0, 1] * (1 - np.eye(n)) == A).all():
        return syntax.simplex.format(d=_numbers(A[0, 1:2], syntax), n=n)
    if A.size > MAX_ENTRIES or not A.size:
        return None
    if A.ndim == 1:
        return syntax.vector.format(_numbers(A, syntax))
    rows = [syntax.row.format(_numbers(row, syntax)) for row in A]
    gap = " " if sum(map(len, rows)) < _ONE_LINE else "\n    "
    return syntax.matrix.format((syntax.between_rows + gap).join(rows))


def reproducer(hello: Hello, requests: list[Request]) -> str:
    """Code that makes the first two of these calls; empty if the language is unknown or the input too large."""
    syntax = _SYNTAX.get(hello.language)
    if syntax is None:
        return ""
    lines = [syntax.preamble]
    shown: dict[str, str] = {}
    for request in requests[:2]:
        for name, value in request.args.items():
            if name == "missing" and hello.language != "python":
                continue
            if not isinstance(value, np.ndarray):
                text = syntax.none if value is None else str(value)
            elif (literal := _literal(value, syntax)) is None:
                return ""
            elif hello.language == "python":
                text = literal + _python_array(value, request.layout)
            else:
                text = literal
            if shown.get(name) != text:
                shown[name] = text
                lines.append(syntax.assign.format(name, text))
        signature = request.signature
        arguments = ", ".join(f"{name}={name}" if name in signature.keywords else name for name in request.args)
        snippet = hello.snippets.get(signature.name, f"{syntax.comment} call {signature.name}(...)")
        lines.append(snippet.replace("(...)", f"({arguments})"))
        if request.layout == "readonly":
            lines.insert(-1, f"{next(iter(request.args))}.flags.writeable = False")
    return "\n".join(filter(None, lines))


def _python_array(A: Array, layout: str | None) -> str:
    text = "" if A.dtype in (float, bool) else f".astype('{A.dtype}')"
    return text + {"fortran": ".copy(order='F')", "strided": ".repeat(2, axis=-1)[..., ::2]"}.get(layout or "", "")
