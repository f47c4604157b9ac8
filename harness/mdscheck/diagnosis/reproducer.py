"""A few lines in a target's own language that make a failing call without mdscheck, and assert what is right."""

import re
import textwrap
from collections.abc import Iterator

import numpy as np

from mdscheck.diagnosis.claims import Claim, claim
from mdscheck.diagnosis.languages import LANGUAGES, Language
from mdscheck.diagnosis.literals import literal
from mdscheck.diagnosis.symptoms import Symptom
from mdscheck.judging.trial import may_refuse
from mdscheck.operations.rules import ANSWERS
from mdscheck.protocol.messages import Hello, Request
from mdscheck.support.output import one_line
from mdsref.numbers import Array

_PYTHON = LANGUAGES["python"]
_QUOTED_LENGTH = 120
"""An array with more characters than this is too long for a sentence."""
_COMMENT_WIDTH = 300


class _TooLargeError(Exception):
    """An input cannot be printed."""


def example(symptom: Symptom) -> str:
    """A failing input and what goes wrong on it, in one line."""
    parts = []
    for name, value in symptom.problem.args.items():
        if not isinstance(value, np.ndarray):
            parts += [] if value is None else [f"{name} = {value}"]
        elif value.size <= _QUOTED_LENGTH and len(text := re.sub(r"\.0\b", "", str(value.tolist()))) <= _QUOTED_LENGTH:
            parts.append(f"{name} = {text}" + ("" if value.dtype in (float, bool) else f" ({value.dtype})"))
        else:
            parts.append(f"{name} of shape {' × '.join(map(str, value.shape))}")
    return f"{', '.join(parts)}: {symptom.rulings[0].detail}"


def reproducer(hello: Hello, symptom: Symptom) -> str:
    """Code that ends in an assertion which this failure breaks; empty if the language is unknown or the input large.

    An adapter that gives only `Hello.snippets` leaves no result to examine, so the code then ends in a comment.
    """
    language = LANGUAGES.get(hello.language)
    if language is None:
        return ""
    try:
        return "\n".join(filter(None, _lines(hello, symptom, language)))
    except _TooLargeError:
        return ""


def _lines(hello: Hello, symptom: Symptom, language: Language) -> Iterator[str]:
    operation, found = symptom.plan.operation, claim(symptom, language)
    has_result = operation in hello.reproducers or (language is _PYTHON and operation not in hello.snippets)
    asserted = found if has_result else None
    *earlier, last = symptom.requests[: 2 if found and found.earlier else symptom.cited[0].call]
    shown: dict[str, str] = {}
    yield language.preamble
    for request in earlier:
        yield from _input(request, language, shown)
        yield _call(hello, request, language)
        yield from asserted.earlier if asserted else ()
    yield from _input(last, language, shown)
    call = _call(hello, last, language)
    yield _wrapped(call, asserted) if asserted else call
    says = found.says if found else f"This is wrong: {symptom.rulings[0].detail}."
    if symptom.aspect is ANSWERS and not symptom.problem.defect and may_refuse(symptom.problem):
        says += " A deliberate refusal is right too."
    yield from asserted.setup if asserted else ()
    yield f"{language.comment} {one_line(says, _COMMENT_WIDTH)}"
    if asserted:
        yield language.require.format(asserted.condition)


def _wrapped(call: str, found: Claim) -> str:
    in_block = not found.around.endswith("{call}")
    return found.around.format(call=textwrap.indent(call, "    ") if in_block else call)


def _input(request: Request, language: Language, shown: dict[str, str]) -> Iterator[str]:
    """Statements that set each argument which is not as ``shown`` already, and bring that up to date."""
    for name, value in request.args.items():
        if name == "missing" and language is not _PYTHON:
            continue
        if not isinstance(value, np.ndarray):
            text = language.none if value is None else str(value)
        elif language is _PYTHON:
            text = _python_array(value, request.layout)
        else:
            text = _literal(value, language)
        if shown.get(name) != text:
            shown[name] = text
            yield language.assign.format(language.renamed.get(name, name), text)
    if request.layout == "readonly" and language is _PYTHON:
        yield f"{next(iter(request.args))}.flags.writeable = False"


def _literal(A: Array, language: Language) -> str:
    if (text := literal(A, language)) is None:
        raise _TooLargeError
    return text


def _python_array(A: Array, layout: str | None) -> str:
    text = _literal(A, _PYTHON) if A.size else f"np.empty({A.shape})"
    suffix = "" if A.dtype in (float, bool) else f".astype('{A.dtype}')"
    suffix += {"fortran": ".copy(order='F')", "strided": ".repeat(2, axis=-1)[..., ::2]"}.get(layout or "", "")
    return f"({text}){suffix}" if suffix and not text.startswith("np.") else text + suffix


def _call(hello: Hello, request: Request, language: Language) -> str:
    signature, name = request.signature, request.signature.name
    given = [code[name] for code in (hello.snippets, hello.reproducers) if name in code]
    unknown = f"result = {name}(...)  # the function under test" if language is _PYTHON else ""
    code = "\n".join(given) or unknown or f"{language.comment} call {name}(...)"
    variables = [language.renamed.get(one, one) for one in request.args]
    arguments = ", ".join(f"{one}={one}" if one in signature.keywords else one for one in variables)
    if language is _PYTHON and "(...)" in code and (name in hello.reproducers or not given):
        names = signature.results
        as_dict = f"dict(zip({names}, result))" if len(names) > 1 else f'{{"{names[0]}": result}}'
        code += f"\nresult = result if isinstance(result, dict) else {as_dict}"
    return code.replace("(...)", f"({arguments})")
