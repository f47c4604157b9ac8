"""The verdict on a user's map, in plain words."""

import textwrap
from typing import TYPE_CHECKING

from mdscheck.report import Freedom
from mdscheck.support.output import one_line

if TYPE_CHECKING:
    from mdscheck.analysis.verification import Verification

_RELATIONS = {
    "same": "are the same",
    "reflection": "differ only by a reflection, since the sign of an eigenvector is arbitrary",
    "rotation": "differ only by a rotation, so all their distances agree",
    "tie": "differ only by a tie: equal eigenvalues cross the cut, and each map takes other axes among them",
    "different": "differ by more than a rotation, a reflection or a tie",
}


def headline(result: "Verification") -> str:
    """The verdict on one map, as a sentence."""
    name, table = one_line(result.name), one_line(result.table)
    name = name.capitalize() if name in ("the map", "the second map") else name
    return {
        "pass": f"{name} is a right classical map of {table}.",
        "fail": f"{name} is not a classical map of {table}.",
        "undecided": f"{name} has too few digits to tell whether it is a classical map of {table}.",
    }[result.verdict]


def paragraphs(result: "Verification") -> list[str]:
    """What follows the headline for one map."""
    said = [f"{result.n} objects, {result.k} {'axis' if result.k == 1 else 'axes'}, saved with {result.rounding}."]
    for check in [check for check in result.checks if check.status == "fail"][:1]:
        said.append(f"{'What is wrong' if check.level == 'MUST' else 'A lesser point'}: {check.detail}.")
    if result.looks_like_stress:
        said.append(
            "It looks like the result of a stress method, such as scikit-learn's MDS, SMACOF or NMDS. Those fit "
            "the distances by iteration, and classical MDS (cmdscale, PCoA) fits inner products, so their maps differ."
        )
    elif result.cause:
        known = f"Likely cause: {result.cause}. " if result.fix else ""
        said.append(f"{known}{result.evidence} {result.fix}".strip())
    if result.verdict == "pass" and result.freedom is Freedom.TIE_AT_CUT:
        said.append("Equal eigenvalues cross the cut, so other right maps have other distances.")
    if stress := result.stress:
        kruskal = "undefined" if stress.stress_1 is None else f"{stress.stress_1:.6g}"
        sample = f", over a sample of {stress.objects} objects" if stress.objects < result.n else ""
        said.append(
            f"Raw stress, Σ (δ − d)² over the pairs, is {stress.raw:.6g}. Kruskal's stress-1 is {kruskal}{sample}."
        )
    return said + [one_line(note, 600) for note in result.notes]


def relation(result: "Verification") -> str:
    """How the two maps relate; empty if there is one."""
    if result.alignment is None or result.second is None:
        return ""
    alignment = result.alignment
    scope = f"On their first {alignment.k} axes the" if result.k != result.second.k else "The"
    left = f" After alignment they are {alignment.residual:.2g} of their size apart."
    apart = alignment.relation in ("tie", "different")
    return f"{scope} two maps {_RELATIONS[alignment.relation]}.{left if apart else ''}"


def text(result: "Verification") -> str:
    """What ``mdscheck verify`` prints."""
    blocks = [
        "\n".join(
            [
                headline(one),
                *(textwrap.fill(p, 100, initial_indent="  ", subsequent_indent="  ") for p in paragraphs(one)),
            ]
        )
        for one in (result, result.second)
        if one
    ]
    return "\n\n".join(filter(None, [*blocks, textwrap.fill(relation(result), 100)])) + "\n"
