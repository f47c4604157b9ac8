"""How reproducers are written in each language. Every template is for `str.format`, and an empty one is lacking."""

from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class Language:
    """The fields up to ``first`` write the input. The others read ``result``, and make assertions about it.

    An argument whose name is a reserved word is ``renamed``. ``first`` is the index of a first row.
    ``attempt`` runs the ``call`` and sets ``complaint`` to the message of a refusal,
    ``listen`` sets ``warned``, and ``take_map`` sets Y. ``misfit`` sets the relative stress of Y.
    """

    comment: str
    assign: str
    none: str
    nan: str
    inf: str
    vector: str
    row: str
    between_rows: str = ","
    matrix: str
    simplex: str = ""
    tiled_table: str = ""
    tiled_rows: str = ""
    preamble: str = ""
    renamed: dict[str, str] = field(default_factory=dict)
    first: int = 0

    require: str = ""
    result: str = ""
    near: str = ""
    all_near: str = ""
    negation: str = ""
    take_map: str = ""
    rows: str = ""
    columns: str = ""
    apart: str = ""
    radius: str = ""
    size: str = ""
    moment: str = ""
    rebuilt: str = ""
    misfit: str = ""
    ordinal_misfit: str = ""
    attempt: str = ""
    refused: str = ""
    listen: str = ""
    keep: str = ""
    unchanged: str = ""


_PYTHON_PAIRS = """i, j = np.nonzero(np.triu(np.isfinite(D) * {weights}, 1))
w, d = np.broadcast_to({weights}, D.shape)[i, j], np.linalg.norm(Y[i] - Y[j], axis=1)
"""
_R_PAIRS = """given <- as.vector(as.dist(D))
d <- as.vector(dist(Y))[!is.na(given)]
given <- given[!is.na(given)]
"""

LANGUAGES = {
    "python": Language(
        comment="#",
        assign="{} = {}",
        none="None",
        nan="np.nan",
        inf="np.inf",
        vector="np.array([{}])",
        row="[{}]",
        matrix="np.array([{}])",
        simplex="{d} * (1 - np.eye({n}))",
        tiled_table="{few}[np.arange({n}) % {m}][:, np.arange({n}) % {m}]",
        tiled_rows="{few}[np.arange({n}) % {m}]",
        preamble="import numpy as np",
        require="assert {}",
        result='np.asarray(result["{}"])',
        near="abs({value} - {right}) <= {tolerance}",
        all_near="np.size({value}) == {count} and np.allclose(np.ravel({value}), {right}, rtol=0, atol={tolerance})",
        negation="not ({})",
        take_map='Y = np.column_stack([result["Y"]])',
        rows="len(Y)",
        columns="Y.shape[1]",
        apart="np.hypot.reduce(Y[{i}] - Y[{j}], initial=0)",
        radius="np.hypot.reduce(Y[{i}], initial=0)",
        size="np.hypot.reduce(Y.ravel(), initial=0)",
        moment="np.linalg.norm(Y.T @ Y)",
        rebuilt="abs({vectors} * {values} @ {vectors}.T - {matrix}).max()",
        misfit=_PYTHON_PAIRS + "misfit = np.sqrt(w @ (d - D[i, j]) ** 2 / (w @ D[i, j] ** 2))",
        ordinal_misfit="from scipy.optimize import isotonic_regression\n"
        + _PYTHON_PAIRS
        + "order = np.lexsort((d, D[i, j]))\n"
        + "w, d = w[order], d[order]\n"
        + "misfit = np.sqrt(w @ (d - isotonic_regression(d, weights=w).x) ** 2 / (w @ d**2))",
        attempt="complaint = None\ntry:\n{call}\nexcept ValueError as error:\n    complaint = str(error)",
        refused='complaint is not None and "{accident}" not in complaint',
        listen="import warnings\nwith warnings.catch_warnings(record=True) as caught:\n"
        '    warnings.simplefilter("always")\n{call}\nwarned = bool(caught)',
        keep="before = [A.copy() for A in ({names},)]",
        unchanged="all(np.array_equal(A, B, equal_nan=True) for A, B in zip(before, ({names},)))",
    ),
    "r": Language(
        comment="#",
        assign="{} <- {}",
        none="NULL",
        nan="NaN",
        inf="Inf",
        vector="c({})",
        row="c({})",
        matrix="rbind({})",
        simplex="{d} * (1 - diag({n}))",
        tiled_table="{few}[rep_len(1:{m}, {n}), rep_len(1:{m}, {n})]",
        tiled_rows="{few}[rep_len(1:{m}, {n}), , drop = FALSE]",
        first=1,
        require="stopifnot({})",
        result="result${}",
        near="abs({value} - {right}) <= {tolerance}",
        all_near="length({value}) == {count} && all(abs(c(t({value})) - {right}) <= {tolerance})",
        negation="!isTRUE({})",
        take_map="Y <- as.matrix(result$Y)",
        rows="nrow(Y)",
        columns="ncol(Y)",
        apart='norm(cbind(Y[{i}, ] - Y[{j}, ]), "F")',
        radius='norm(cbind(Y[{i}, ]), "F")',
        size='norm(Y, "F")',
        moment='norm(crossprod(Y), "F")',
        rebuilt="max(abs({vectors} %*% ({values} * t({vectors})) - {matrix}))",
        misfit=_R_PAIRS + "misfit <- sqrt(sum((d - given)^2) / sum(given^2))",
        ordinal_misfit=_R_PAIRS + "d <- d[order(given, d)]\nmisfit <- sqrt(sum((d - isoreg(d)$yf)^2) / sum(d^2))",
        attempt="complaint <- tryCatch({{\n{call}\n    NULL\n}}, error = conditionMessage)",
        refused='!is.null(complaint) && !grepl("{accident}", complaint, fixed = TRUE)',
        listen="warned <- FALSE\nwithCallingHandlers({{\n{call}\n}}, warning = function(w) warned <<- TRUE)",
    ),
    "octave": Language(
        comment="%",
        assign="{} = {};",
        none="[]",
        nan="NaN",
        inf="Inf",
        vector="[{}]",
        row="{}",
        between_rows=";",
        matrix="[{}]",
        simplex="{d} * (1 - eye({n}))",
        tiled_table="{few}(mod(0:{n} - 1, {m}) + 1, mod(0:{n} - 1, {m}) + 1)",
        tiled_rows="{few}(mod(0:{n} - 1, {m}) + 1, :)",
        first=1,
        require="assert({});",
        result="result.{}",
        near="abs({value} - {right}) <= {tolerance}",
        all_near="numel({value}) == {count} && all(abs(reshape({value}.', 1, []) - {right}) <= {tolerance})",
        negation="!({})",
        take_map="Y = result.Y;",
        rows="rows(Y)",
        columns="columns(Y)",
        apart="norm(Y({i}, :) - Y({j}, :))",
        radius="norm(Y({i}, :))",
        size='norm(Y, "fro")',
        moment='norm(Y\' * Y, "fro")',
        attempt='complaint = "";\ntry\n{call}\ncatch problem\n    complaint = problem.message;\nend',
        refused='!isempty(complaint) && isempty(strfind(complaint, "{accident}"))',
        listen='lastwarn("");\n{call}\nwarned = !isempty(lastwarn());',
    ),
    "javascript": Language(
        comment="//",
        assign="var {} = {};",
        none="null",
        nan="NaN",
        inf="Infinity",
        vector="[{}]",
        row="[{}]",
        matrix="[{}]",
        renamed={"new": "added"},
        require='require("node:assert")({});',
        result="result.{}",
        near="Math.abs({value} - {right}) <= {tolerance}",
        all_near="[{value}].flat(2).length == {count} && "
        "[{value}].flat(2).every((value, i) => Math.abs(value - {right}[i]) <= {tolerance})",
        negation="!({})",
        take_map="var Y = Array.from(result.Y, (row) => Array.from(row));",
        rows="Y.length",
        columns="Y[0].length",
        apart="Math.hypot(...Y[{i}].map((y, axis) => y - Y[{j}][axis]))",
        radius="Math.hypot(...Y[{i}])",
        size="Math.hypot(...Y.flat())",
        attempt="var complaint = null;\ntry {{\n{call}\n}} catch (error) {{\n"
        "    if (error.constructor === Error) complaint = error.message;\n}}",
        refused='complaint !== null && !complaint.includes("{accident}")',
    ),
    "julia": Language(
        comment="#",
        assign="{} = {}",
        none="nothing",
        nan="NaN",
        inf="Inf",
        vector="[{}]",
        row="[{}]",
        matrix="stack([{}]; dims = 1)",
        preamble="using LinearAlgebra",
        first=1,
        require="@assert {}",
        result="result.{}",
        near="abs({value} - {right}) <= {tolerance}",
        all_near="length({value}) == {count} && all(abs.(vec(permutedims([{value};;])) - {right}) .<= {tolerance})",
        negation="!({})",
        take_map="Y = result.Y",
        rows="size(Y, 1)",
        columns="size(Y, 2)",
        apart="norm(Y[{i}, :] - Y[{j}, :])",
        radius="norm(Y[{i}, :])",
        size="norm(Y)",
        moment="norm(Y' * Y)",
    ),
    "rust": Language(
        comment="//",
        assign="let {} = {};",
        none="None",
        nan="f64::NAN",
        inf="f64::INFINITY",
        vector="vec![{}]",
        row="vec![{}]",
        matrix="vec![{}]",
    ),
}
