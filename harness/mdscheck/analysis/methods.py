"""The kinds of map that ``verify`` knows."""

from typing import Literal

Verdict = Literal["pass", "fail", "undecided"]

Correction = Literal["lingoes", "cailliez", "sqrt"]
"""What may be done to a table before its classical map is taken."""

Basis = Literal["classical", Correction, "weighted"]
"""The eigenproblems that a map may come from."""

Objective = Literal["metric", "sammon", "nonmetric"]
"""What a stress method minimises."""

Method = Literal[Basis, "scaled", Objective]
Asked = Literal[Method, "any"]
