"""Small changes to Python source, one at a time. Nothing here touches a file or runs the code."""

import ast
import copy
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from types import CodeType

OPERATORS = {
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Div,
    ast.Div: ast.Mult,
    ast.Pow: ast.Mult,
    ast.BitOr: ast.BitAnd,
    ast.BitAnd: ast.BitOr,
}
COMPARISONS = {ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt}
OPPOSITES = {"min": "max", "max": "min", "minimum": "maximum", "maximum": "minimum", "any": "all", "all": "any"}
DROPPED_CALLS = {"abs", "np.sqrt"}
MESSAGES = {"print", "warnings.warn", "ValueError"}
"""The suite does not judge wording, so the arguments of these calls are left alone."""


@dataclass(frozen=True)
class Mutant:
    """``name`` quotes the change, so it outlasts edits elsewhere. ``code`` is the whole changed module.

    The change can matter only if one of ``lines`` runs. That is None for what is evaluated on import.
    """

    name: str
    line: int
    lines: range | None
    code: CodeType


def mutants(source: str, filename: str, only: tuple[str, ...] = ()) -> Iterator[Mutant]:
    """The mutants of a module, or of the bodies of the functions named in ``only``. ``filename`` is for tracebacks."""
    tree, seen = ast.parse(source), Counter[str]()
    for path in list(_paths([tree])):
        *parents, node = path
        function = next((one for one in parents if isinstance(one, ast.FunctionDef)), None)
        statement = next(one for one in reversed(path) if isinstance(one, ast.stmt))
        on_import = function is None or statement is function
        if only and (on_import or function.name not in only):
            continue
        lines = None if on_import else range(statement.lineno, statement.end_lineno + 1)
        quoted = next(one for one in reversed(path) if _is_telling(one))
        for changed in _changes(node, parents[-1]):
            before = _first_line(quoted)
            _swap(parents[-1], node, ast.copy_location(changed, node))
            after = _first_line(changed if quoted is node else quoted)
            code = compile(ast.fix_missing_locations(tree), filename, "exec")
            _swap(parents[-1], changed, node)
            name = f"{function.name if function else 'module'}: {before} → {after}"
            seen[name] += 1
            yield Mutant(name if seen[name] == 1 else f"{name} ({seen[name]})", node.lineno, lines, code)


def _paths(path: list[ast.AST]) -> Iterator[list[ast.AST]]:
    """Each node below the last of ``path``, after its ancestors. It leaves out annotations, messages and class data."""
    parent = path[-1]
    if isinstance(parent, ast.arg) or (isinstance(parent, ast.Call) and ast.unparse(parent.func) in MESSAGES):
        return
    annotations = (getattr(parent, "returns", None), getattr(parent, "annotation", None))
    for child in ast.iter_child_nodes(parent):
        is_class_data = isinstance(parent, ast.ClassDef) and not isinstance(child, ast.FunctionDef)
        if child not in annotations and not is_class_data:
            yield [*path, child]
            yield from _paths([*path, child])


def _changes(node: ast.AST, parent: ast.AST) -> Iterator[ast.AST]:
    """What may stand in the place of a node."""
    if isinstance(parent, ast.If | ast.IfExp) and node is parent.test:
        yield ast.UnaryOp(ast.Not(), node)
    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) if type(op) in OPERATORS:
            yield _with(node, op=OPERATORS[type(op)]())
        case ast.Compare(ops=ops):
            for i, op in enumerate(ops):
                if type(op) in COMPARISONS:
                    yield _with(node, ops=[*ops[:i], COMPARISONS[type(op)](), *ops[i + 1 :]])
        case ast.BoolOp(values=values):
            for dropped in values:
                kept = [value for value in values if value is not dropped]
                yield _with(node, values=kept) if len(kept) > 1 else copy.copy(kept[0])
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            yield copy.copy(operand)
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            yield ast.Constant(value + 1)
        case ast.Attribute(attr=name) if name in OPPOSITES:
            yield _with(node, attr=OPPOSITES[name])
        case ast.Attribute(attr="T", value=value):
            yield copy.copy(value)
        case ast.Name(id=name) if name in OPPOSITES:
            yield _with(node, id=OPPOSITES[name])
        case ast.Call(func=function, args=[argument]) if ast.unparse(function) in DROPPED_CALLS:
            yield copy.copy(argument)
    if _can_be_deleted(node):
        yield ast.Pass()


def _can_be_deleted(node: ast.AST) -> bool:
    """Whether this is a statement that binds no new name, so that the code may still run without it."""
    if isinstance(node, ast.Assign):
        read = {one.id for one in ast.walk(node.value) if isinstance(one, ast.Name)}
        return all(isinstance(target, ast.Subscript) or ast.unparse(target) in read for target in node.targets)
    return isinstance(node, ast.Raise | ast.Break | ast.AugAssign)


def _is_telling(node: ast.AST) -> bool:
    """Whether a reader could find the place of a change from the text of this node."""
    if isinstance(node, ast.UnaryOp):
        return _is_telling(node.operand)
    return isinstance(node, ast.stmt | ast.Call | ast.BinOp | ast.BoolOp | ast.Compare | ast.Subscript | ast.IfExp)


def _first_line(node: ast.AST) -> str:
    return ast.unparse(node).splitlines()[0]


def _with(node: ast.AST, **fields: object) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _swap(parent: ast.AST, old: ast.AST, new: ast.AST) -> None:
    for field, value in ast.iter_fields(parent):
        if value is old:
            setattr(parent, field, new)
        elif isinstance(value, list):
            value[:] = [new if one is old else one for one in value]
