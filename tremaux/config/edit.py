"""Changes values in a YAML file's own text, so that its comments and layout stay as they are."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import yaml

from tremaux.config.lines import Lines
from tremaux.config.node import Source, plain_key
from tremaux.files import encoding_of, normalise

KeyPath = tuple[str, ...]
_Place = tuple[int, int]
"""A line and a column."""


@dataclass
class _Span:
    """Where a value is written."""

    start: _Place
    end: _Place
    entries: dict[str, "_Span"] | None = None
    is_flow: bool = False
    key_starts: list[_Place] = field(default_factory=list)


def set_key(data: bytes, path: KeyPath, values: Mapping[str, Any], keys: Sequence[str]) -> bytes:
    """The file with the value at `path` as it is in `values`, in the encoding that it had.

    A section that the file lacks is added whole. `keys` are those that its top level may have.
    The file must be one that `read_document` accepts.
    """
    text = _Text(data, keys)
    span, value = text.root, values
    for depth, key in enumerate(path):
        value = value[key]
        assert span.entries is not None
        if (inner := span.entries.get(plain_key(key))) is None:
            text.add(span, key, value)
            break
        if inner.entries is None or depth == len(path) - 1:
            text.put(inner, value)
            break
        span = inner
    return text.encoded()


def comment_out(data: bytes, key: str, keys: Sequence[str]) -> bytes:
    """The file with a top-level entry as a comment, if that entry has its lines to itself."""
    text = _Text(data, keys)
    assert text.root.entries
    if not text.root.is_flow:
        first = text.root.key_starts[list(text.root.entries).index(key)][0]
        for row in range(first, text.root.entries[key].end[0] + 1):
            text.lines[row] = f"# {text.lines[row]}"
    return text.encoded()


def entry_lines(key: str, value: Any) -> list[str]:
    """A top-level entry as we write it: a section has a line for each of its parts."""
    if isinstance(value, dict) and value:
        return [f"{_flow(key)}:", *(f"  {_flow(k)}: {_flow(v)}" for k, v in value.items())]
    return [f"{_flow(key)}: {_flow(value)}"]


class _Text:
    """The parser reads a tidied copy, whose lines differ from the file's only in their margins."""

    def __init__(self, data: bytes, keys: Sequence[str]) -> None:
        self._encoding = encoding_of(data)
        text = data.decode(self._encoding)
        self.lines: list[str] = re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text)
        self._newline = match[0] if (match := re.search(r"\r\n?|\n", text)) else "\n"
        tidied = Lines(normalise(text), list(keys), Source("")).yaml()
        self._tidied = tidied.split("\n")
        events = (e for e in yaml.parse(tidied, yaml.SafeLoader) if not _is_framing(e))
        self.root = self._span(next(events), events)

    def encoded(self) -> bytes:
        return "".join(self.lines).encode(self._encoding)

    def put(self, span: _Span, value: Any) -> None:
        (row, column), (last_row, end) = span.start, span.end
        new, after = _flow(value), self.lines[last_row][end:]
        if span.start == span.end:  # a key with nothing after its colon
            new = f" {new}"
        elif row == last_row and (gap := re.match(r"  +(?=#)", after)):
            width = max(len(gap[0]) + end - column - len(new), 2)
            after = " " * width + after[gap.end() :]
        self.lines[row : last_row + 1] = [self.lines[row][:column] + new + after]

    def add(self, mapping: _Span, key: str, value: Any) -> None:
        assert mapping.entries is not None
        if mapping.is_flow:
            ends = [span.end for span in mapping.entries.values()]
            row, column = ends[-1] if ends else (mapping.end[0], mapping.end[1] - 1)
            entry, line = f"{', ' * bool(ends)}{_flow(key)}: {_flow(value)}", self.lines[row]
            self.lines[row] = line[:column] + entry + line[column:]
            return
        first_row, column = mapping.key_starts[0]
        margin, row = self.lines[first_row][:column], mapping.end[0]
        if not self.lines[row].endswith(("\r", "\n")):
            self.lines[row] += self._newline
        added = [margin + line + self._newline for line in entry_lines(key, value)]
        self.lines[row + 1 : row + 1] = added

    def _span(self, event: yaml.Event, events: Iterator[yaml.Event]) -> _Span:
        span = _Span(self._place(event.start_mark), self._place(event.end_mark))
        if isinstance(event, yaml.ScalarEvent) and event.anchor:  # which must stay
            row, column = span.start
            anchor = re.match(r"&\S+\s*", self.lines[row][column:])
            span.start = row, column + (anchor.end() if anchor else 0)
        if not isinstance(event, yaml.CollectionStartEvent):
            return span
        span.is_flow = bool(event.flow_style)
        span.entries = {} if isinstance(event, yaml.MappingStartEvent) else None
        while not isinstance(child := next(events), yaml.CollectionEndEvent):
            inner = self._span(child, events)
            if span.entries is not None:
                span.key_starts.append(inner.start)
                inner = self._span(next(events), events)
                span.entries[plain_key(getattr(child, "value", ""))] = inner
            span.end = inner.end
        if span.is_flow:
            span.end = self._place(child.end_mark)
        return span

    def _place(self, mark: Any) -> _Place:
        row = min(mark.line, len(self.lines) - 1)
        return row, mark.column + _margin(self.lines[row]) - _margin(self._tidied[row])


def _is_framing(event: yaml.Event) -> bool:
    return not isinstance(event, yaml.NodeEvent | yaml.CollectionEndEvent)


def _margin(line: str) -> int:
    line = line.rstrip("\r\n")
    return len(line) - len(line.lstrip())


def _flow(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_flow(k)}: {_flow(v)}" for k, v in value.items()) + "}"
    if isinstance(value, tuple | list):
        return "[" + ", ".join(map(_flow, value)) + "]"
    if value is None or isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str):
        return value if re.fullmatch(r"\w[\w-]*", value, re.ASCII) else json.dumps(value)
    return f"{value + 0:.10g}"
