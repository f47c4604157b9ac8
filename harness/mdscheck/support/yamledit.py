"""Changing a YAML file that people also edit, without losing their comments.

ruamel.yaml keeps a comment with the value *before* it, while people write one about what follows.
So comments are first handed on to the next item. Items can then be added and removed freely.
"""

import io
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.error import CommentMark, YAMLError
from ruamel.yaml.tokens import CommentToken

from mdscheck.errors import MdscheckError
from mdscheck.support.output import one_line

# Where ruamel.yaml keeps comments, in its list for each key or item.
_AFTER_ITEM, _BEFORE, _AFTER_VALUE = 0, 1, 2
_NO_FOLDING = 1 << 16

Group = dict[str, Any]


class Editor:
    """A document whose top level is a mapping. ``name`` is for errors."""

    def __init__(self, name: str, text: str) -> None:
        self._yaml = YAML()
        self._yaml.preserve_quotes, self._yaml.width = True, _NO_FOLDING
        self._yaml.indent(mapping=2, sequence=4, offset=2)
        try:
            self._root: CommentedMap = self._yaml.load(text)
        except YAMLError as error:
            raise MdscheckError(f"{name}: not valid YAML: {one_line(str(error))}") from None
        self._closing = _hand_on(self._root)

    def set(self, key: str, value: Any, before: str = "") -> None:
        """Give a top-level key this value. A new key goes ``before`` that one, or last."""
        if key not in self._root and before in self._root:
            self._root.insert(list(self._root).index(before), key, _styled(value))
        else:
            _assign(self._root, key, value)

    def notes(self, key: str, members: str) -> dict[str, Any]:
        """The comments of those ``members`` that have some, in the list of mappings under a top-level key."""
        lists = [node[members] for node in self._root.get(key) or ()]
        return {item: comments for items in lists for item, comments in _notes(items).items()}

    def set_groups(self, key: str, groups: list[Group], *, title: str, members: str) -> None:
        """Give a top-level key this list of mappings, each with a list of ``members``.

        A group takes the place and the comments of the old one with its ``title`` that it shares most
        members with. A member keeps its comments wherever it goes.
        """
        old = self._root.get(key) or CommentedSeq()
        notes = self.notes(key, members)
        waiting, placed = list(groups), []
        for i, node in enumerate(old):
            alike = [group for group in waiting if group.get(title, "") == str(node.get(title) or "")]
            if alike:
                group = max(alike, key=lambda one: (one == node, len(set(one[members]) & set(node[members]))))
                waiting.remove(group)
                placed.append((node, group, old.ca.items.get(i)))
        for group in waiting:
            last = max(
                (i for i, one in enumerate(placed) if one[1].get(title) == group.get(title)), default=len(placed)
            )
            placed.insert(last + 1, (CommentedMap(), group, None))

        new = CommentedSeq()
        for i, (node, group, comments) in enumerate(placed):
            _fill(node, group, members, notes)
            new.append(node)
            if comments:
                new.ca.items[i] = comments
        self._root[key] = new

    def text(self) -> str:
        """The document as it now is."""
        stream = io.StringIO()
        self._yaml.dump(self._root, stream)
        return stream.getvalue() + self._closing


def _fill(node: CommentedMap, group: Group, members: str, notes: dict[str, Any]) -> None:
    for key in [key for key in node if key not in group]:
        del node[key]
    for place, (key, value) in enumerate(group.items()):
        if key not in node:
            node.insert(min(place, len(node)), key, None)
        if key != members:
            _assign(node, key, value)
        elif node[key] != value:
            node[key] = _block_list(value, notes)


def _notes(items: CommentedSeq) -> dict[str, Any]:
    return {items[i]: comments for i, comments in items.ca.items.items()}


def _block_list(items: list[str], notes: dict[str, Any]) -> CommentedSeq:
    block = CommentedSeq(items)
    block.ca.items.update({i: notes[item] for i, item in enumerate(items) if item in notes})
    return block


def _assign(node: CommentedMap, key: str, value: Any) -> None:
    """Change as little as possible, so that quotes and the comments inside a mapping stay."""
    old = node.get(key)
    if isinstance(old, CommentedMap) and isinstance(value, dict) and old and value:
        for gone in [name for name in old if name not in value]:
            del old[gone]
        for name, inner in value.items():
            _assign(old, name, inner)
    elif isinstance(old, CommentedSeq) and _is_block(old) and value:
        node[key] = _block_list(value, _notes(old))
    elif key not in node or old != value:
        node[key] = _styled(value)


def _styled(value: Any) -> Any:
    """Lists and innermost mappings go on one line."""
    if isinstance(value, list):
        value = CommentedSeq(value)
        value.fa.set_flow_style()
    elif isinstance(value, dict):
        innermost = not any(isinstance(inner, dict | list) for inner in value.values())
        value = CommentedMap({key: _styled(inner) for key, inner in value.items()})
        if innermost:
            value.fa.set_flow_style()
    return value


def _is_block(value: Any) -> bool:
    return isinstance(value, CommentedMap | CommentedSeq) and len(value) > 0 and not value.fa.flow_style()


def _hand_on(node: CommentedMap | CommentedSeq, pending: str = "") -> str:
    """Put each comment on a line of its own before the item that follows it. Returns those after the last item."""
    is_map = isinstance(node, CommentedMap)
    slot = _AFTER_VALUE if is_map else _AFTER_ITEM
    for key in list(node) if is_map else range(len(node)):
        comments, value = node.ca.items.setdefault(key, [None] * 4), node[key]
        if pending:
            comments[_BEFORE] = [CommentToken(pending, CommentMark(0)), *(comments[_BEFORE] or [])]
        pending = _own_lines(comments, slot)
        if _is_block(value):
            # What stands between a key and its block is held twice, by both.
            pending += "".join(map(_as_line, comments[-1] or [])) if is_map else ""
            comments[-1] = None
            if is_map:
                value.ca.comment = None
            pending = _hand_on(value, pending)
        elif isinstance(value, CommentedMap | CommentedSeq):
            value.ca.comment = None
        if not any(comments):
            del node.ca.items[key]
    closing, node.ca.end = node.ca.end or [], []
    return pending + "".join(map(_as_line, closing))


def _own_lines(comments: list[Any], slot: int) -> str:
    """Take the lines below a value out of its comment, and leave what stands on the value's own line."""
    token = comments[slot]
    if token is None:
        return ""
    beside, _, below = token.value.partition("\n")
    comments[slot] = CommentToken(f"{beside}\n", token.start_mark, column=token.column) if beside else None
    return str(below)


def _as_line(token: CommentToken) -> str:
    return " " * token.column + token.value if token.value.strip() else "\n"
