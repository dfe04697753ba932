"""YAML text to Nodes, within limits that keep a hostile file quick to refuse."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import yaml

from tremaux.config.lines import Lines
from tremaux.config.node import Node, PlacedError, Source, plain_key
from tremaux.files import decode, read_bytes

MAX_BYTES = 2**20
MAX_VALUES = 100_000
MAX_DEPTH = 32

_DRAWN = ("maze", "maze.grid")
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


def read_document(path: Path, keys: Iterable[str]) -> Node:
    """The mapping in a file. `keys` tell settings from prose."""
    return parse_document(read_bytes(path, MAX_BYTES), path, keys)


def parse_document(data: bytes, path: Path, keys: Iterable[str]) -> Node:
    """As `read_document`, if the file held `data`."""
    source = Source(str(path), path.parent)
    lines = Lines(decode(data), [*keys, "version"], source)
    try:
        root = parse(lines.yaml(), source)
    except PlacedError as error:
        raise lines.likely_typo() or error from None
    if root.value is None:
        raise root.error("it holds no settings. `tremaux init` writes an example config.")
    if isinstance(root.value, str):
        why = "this is no YAML config: it has no keys. A maze file goes after --maze."
        raise lines.likely_typo() or root.error(why)
    lines.report()
    return root


def without_version(root: Node, newest: int) -> Node:
    """Raises InputError if its optional `version` is too new."""
    entries = root.mapping()
    for key in [key for key in entries if plain_key(key) == "version"]:
        if (node := entries.pop(key)).integer(1) > newest:
            raise node.error(f"this Tremaux reads version {newest}. Upgrade Tremaux.")
    return replace(root, value=entries)


def parse(text: str, source: Source, key: str = "") -> Node:
    """With a `key`, the text is the value of a flag, which has no lines."""
    try:
        return _Builder(yaml.parse(text, _LOADER), source, numbered=not key).document(key)
    except yaml.MarkedYAMLError as error:
        # An unclosed bracket or quote is noticed far from where it was opened.
        opened = re.search("flow|quoted|simple key", error.context or "")
        mark = (opened and error.context_mark) or error.problem_mark
        line = mark.line + 1 if mark and not key else 0
        why = f"this is not valid YAML: {error.problem}. Check brackets, colons and indentation."
        if re.search(r"\{\w+\}", "".join(text.splitlines()[line - 1 : line])):
            why += ' Text with braces needs quotes: "{left},{ahead},{right}".'
        raise Node(None, source, line, key).error(why) from None
    except (yaml.YAMLError, UnicodeError):
        raise PlacedError(f"{source.name}: this is no YAML file: it holds binary data.") from None


def _spans_lines(event: yaml.Event) -> bool:
    assert event.start_mark and event.end_mark
    return bool(event.end_mark.line > event.start_mark.line)


class _Builder:
    """Works from events, so that nesting and aliases are counted before they can do harm."""

    def __init__(self, events: Iterator[yaml.Event], source: Source, numbered: bool) -> None:
        self._events = events
        self._source = source
        self._numbered = numbered
        self._anchors: dict[str, Node] = {}
        self._values = self._repeated = 0

    def document(self, key: str) -> Node:
        root = Node(None, self._source, key=key)
        for event in self._events:
            if isinstance(event, yaml.NodeEvent):
                node = self._build(event, key, 0)
                if root.value is not None and node.value is not None:
                    raise node.error("a second document begins here. Remove the `---` above.")
                root = root if node.value is None else node
        return root

    def _build(self, event: yaml.Event, key: str, depth: int) -> Node:
        assert isinstance(event, yaml.NodeEvent) and event.start_mark
        node = Node(None, self._source, self._numbered * (event.start_mark.line + 1), key)
        self._count(node, depth)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise node.error(f"the alias *{event.anchor} has no &{event.anchor} before it.")
            return self._copy(replace(self._anchors[event.anchor], line=node.line), key, depth)
        if (tag := getattr(event, "tag", None)) and not re.fullmatch(r"tag:yaml.org,2002:\w+", tag):
            raise node.error(f"the tag {tag} has no meaning here. Give a plain value.")
        if isinstance(event, yaml.ScalarEvent):
            folded = event.style not in ("|", '"', "'") and " " in event.value.strip()
            if folded and key.lower() in _DRAWN and _spans_lines(event):
                raise node.error("YAML would join these rows into one. Put | after the colon.")
            blank = not event.style and event.value.lower() in ("", "~", "null")
            node = Node(
                None if blank else event.value, node.source, node.line, key, bool(event.style)
            )
        elif isinstance(event, yaml.SequenceStartEvent):
            node = replace(node, value=[self._build(e, key, depth + 1) for e in self._children()])
        else:
            node = replace(node, value=self._entries(key, depth + 1))
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _children(self) -> Iterator[yaml.Event]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _entries(self, parent: str, depth: int) -> dict[str, Node]:
        entries: dict[str, tuple[str, Node]] = {}
        merged: dict[str, tuple[str, Node]] = {}
        for event in self._children():
            label = self._build(event, parent, depth)
            name = label.text()
            key = parent if name == "<<" else f"{parent}.{name[:60]}".lstrip(".")
            node = replace(self._build(next(self._events), key, depth), line=label.line)
            if name == "<<":
                for other in reversed(node.value) if isinstance(node.value, list) else [node]:
                    merged |= {plain_key(k): (k, v) for k, v in other.mapping().items()}
            elif earlier := entries.get(plain_key(name)):
                raise node.error(f"this key is repeated from line {earlier[1].line}. Keep one.")
            else:
                entries[plain_key(name)] = name, node
        return dict((merged | entries).values())

    def _copy(self, node: Node, key: str, depth: int) -> Node:
        self._count(node, depth)
        value = node.value
        self._repeated += sum(map(len, value)) if isinstance(value, dict) else 0
        self._repeated += len(value) if isinstance(value, str) else 0
        if self._repeated > MAX_BYTES:
            raise replace(node, key="").error(
                f"the aliases repeat more text than the limit of {MAX_BYTES >> 20} MB."
            )
        if isinstance(value, list):
            value = [self._copy(item, key, depth + 1) for item in value]
        elif isinstance(value, dict):
            value = {k: self._copy(v, f"{key}.{k[:60]}", depth + 1) for k, v in value.items()}
        return Node(value, node.source, node.line, key, node.quoted)

    def _count(self, node: Node, depth: int) -> None:
        self._values += 1
        if depth > MAX_DEPTH:
            raise replace(node, key="").error(f"values are nested past the limit of {MAX_DEPTH}.")
        if self._values > MAX_VALUES:
            raise replace(node, key="").error(
                f"there are more values than the limit of {MAX_VALUES:,}, aliases included. "
                "Keep a large maze in a file of its own."
            )
