"""What keeps the source readable, where ruff and import-linter have no rule."""

import ast
import graphlib

import grimp
import pytest

from support import ROOT

SOURCES = sorted(path for folder in ("harness", "reference", "tools") for path in (ROOT / folder).rglob("*.py"))


def test_few_modules_lie_at_the_top():
    assert 0 < len(list((ROOT / "harness/mdscheck").glob("*.py"))) <= 8


def test_no_import_goes_in_a_circle():
    graph = grimp.build_graph("mdscheck", "mdsref", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(graphlib.TopologicalSorter(imports).static_order())) > 100


def test_the_architecture_page_names_every_part():
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    package = ROOT / "harness/mdscheck"
    parts = [f"{path.parent.name}/" for path in package.glob("*/__init__.py")]
    parts += [path.stem for path in package.glob("[a-z]*.py")]
    assert parts
    assert [part for part in parts if f"`{part}`" not in page] == []


def multiplies_by_a_boolean(node):
    if not (isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult)):
        return False
    sides = (node.left, node.right)
    text = any(isinstance(s, ast.List | ast.JoinedStr) or isinstance(getattr(s, "value", None), str) for s in sides)
    truth = any(isinstance(s, ast.Compare | ast.BoolOp) or ast.unparse(s).startswith(("bool(", "not ")) for s in sides)
    return text and truth


@pytest.mark.parametrize("code", ['"s" * (n > 1)', "[x] * bool(y)", '(not y) * f"{x}"'])
def test_the_search_for_boolean_factors_finds_them(code):
    assert multiplies_by_a_boolean(ast.parse(code, mode="eval").body)


def test_no_text_or_list_is_multiplied_by_a_boolean():
    trees = [ast.parse(path.read_bytes()) for path in SOURCES]
    assert trees
    found = [ast.unparse(node) for tree in trees for node in ast.walk(tree) if multiplies_by_a_boolean(node)]
    assert found == []
