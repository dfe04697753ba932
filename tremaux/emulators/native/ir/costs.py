"""Estimates what optimised code takes of the chip's time and of its stack."""

import re
from collections import defaultdict
from itertools import accumulate

from tremaux.emulators.native.chips import Chip
from tremaux.emulators.native.ir.layout import Layout, round_up
from tremaux.emulators.native.ir.syntax import LOCAL, split

Blocks = dict[str, list[str]]
"""A function's instructions, by the label of their block."""

_OPERATION = re.compile(r"(?:%\S+ = )?(\w+) (?:.*?\bi(\d+)\b)?")
_AVR_CYCLE_NS, _AVR_MIN_BLOCK_NS = 62.5, 350
_MIN_BLOCK_NS = 50
# About half of what they take at most, since many operands are quicker and clang works out both
# sides of a choice. An estimate that is too high would fail a sketch that works on the board.
_AVR_FLOAT_CYCLES = {"fadd": 50, "fsub": 50, "fmul": 65, "fdiv": 240, "fcmp": 20}
_AVR_FLOAT_CYCLES |= {"sitofp": 35, "uitofp": 35}
_AVR_MATH_CYCLES, _MATH = 1000, re.compile(r"@(a?sin|a?cos|a?tan2?|exp|log|log10|pow)f\(")
_FREE = "phi", "trunc", "bitcast", "extractvalue", "insertvalue", "freeze", "alloca", "zext"
_TARGET = re.compile(r"label %([-\w.]+)")
_NOT_A_CALL = re.compile(r"@tremaux\.|@llvm\.")


def block_ns(lines: list[str], chip: Chip) -> int:
    code = (_OPERATION.match(line) for line in lines if not _NOT_A_CALL.search(line))
    operations = [(each[1], int(each[2] or 8)) for each in code if each and each[1] not in _FREE]
    if not chip.is_avr:
        return max(_MIN_BLOCK_NS, chip.instruction_ns * len(operations))
    cycles = sum(_avr_cycles(opcode, max(1, bits // 8)) for opcode, bits in operations)
    cycles += sum(_AVR_MATH_CYCLES for line in lines if _MATH.search(line))
    return max(_AVR_MIN_BLOCK_NS, round(cycles * _AVR_CYCLE_NS))


def _avr_cycles(opcode: str, size: int) -> int:
    if opcode in ("udiv", "sdiv", "urem", "srem"):
        return 80 * size if size < 4 else 600
    if opcode == "mul":
        return 2 * size * size
    if opcode in ("load", "store"):
        return 2 * size
    return _AVR_FLOAT_CYCLES.get(opcode) or {"call": 8, "br": 1, "ret": 1}.get(opcode, size)


def loop_starts(blocks: Blocks) -> set[str]:
    """The blocks that a branch leads back to, and the first if the function calls another."""
    seen: set[str] = set()
    starts: set[str] = set()
    for label, lines in blocks.items():
        seen.add(label)
        code = "\n".join(lines)
        starts |= seen.intersection(_TARGET.findall(code))
        if code.count("call ") > len(_NOT_A_CALL.findall(code)):
            starts.add(next(iter(blocks)))
    return starts


def saved_bytes(parameters: list[str], blocks: Blocks, chip: Chip, layout: Layout) -> int:
    """A function saves a register for each value that it needs again after a call."""
    lines = [line for block in blocks.values() for line in block if "@tremaux." not in line]
    born = {each.split()[-1]: (0, each) for each in parameters}
    last_use: dict[str, int] = {}
    for number, line in enumerate(lines, 1):
        names = LOCAL.findall(line)
        if line[0] == "%" and " alloca " not in line:
            born[names.pop(0)] = number, line
        last_use |= dict.fromkeys(names, number)
    changes = [0] * (len(lines) + 2)
    for name, (number, line) in born.items():
        kinds = ["i8"] if "cmp " in line else re.findall(r"\b(i\d+|float|double) ?", line)
        if kinds and name in last_use:
            size = layout.size(kinds[-1] if " to " in line else kinds[0])
            changes[number + 1] += size
            # What is used above where it is made goes round a loop.
            changes[last_use[name] if last_use[name] > number else -1] -= size
    live = list(accumulate(changes))
    calls = (n for n, line in enumerate(lines, 1) if "call " in line and "@llvm." not in line)
    return min(chip.max_saved_bytes, max((live[number] for number in calls), default=0))


def place_locals(blocks: Blocks, layout: Layout) -> tuple[dict[str, int], int]:
    """Each local's offset in the frame, and the frame's size. Separate scopes share their room."""
    sizes = {}
    for line in next(iter(blocks.values())):
        name, found, operands = line.partition(" = alloca ")
        if found and not re.search(r", i\d+ %", operands):
            kind, *options = split(operands)
            count = int(options[0].split()[1]) if options and options[0][0] == "i" else 1
            sizes[name] = count * layout.size(kind), layout.alignment(kind)
    clashes = _alive_together(blocks) if len(sizes) > 1 else {}
    spans: dict[str, range] = {}
    for name, (size, alignment) in sorted(sizes.items(), key=lambda item: -item[1][0]):
        taken = [
            span
            for other, span in spans.items()
            if name not in clashes or other not in clashes or other in clashes[name]
        ]
        start = 0
        for span in sorted(taken, key=lambda span: span.start):
            if span.start < start + size:
                start = max(start, round_up(span.stop, alignment))
        spans[name] = range(start, start + size)
    end = max((span.stop for span in spans.values()), default=0)
    return {name: span.start for name, span in spans.items()}, end


def _alive_together(blocks: Blocks) -> dict[str, set[str]]:
    """Only for the locals whose lifetimes are marked."""
    clashes: dict[str, set[str]] = defaultdict(set)
    at_start: dict[str, set[str]] = {next(iter(blocks)): set()}
    waiting = list(at_start)
    while waiting:
        label = waiting.pop()
        alive = set(at_start[label])
        for line in blocks[label]:
            if "@llvm.lifetime.end" in line:
                alive.difference_update(LOCAL.findall(line))
            elif "@llvm.lifetime.start" in line:
                alive.update(LOCAL.findall(line))
                for name in alive:
                    clashes[name] |= alive
            for after in _TARGET.findall(line):
                if after not in at_start or not alive <= at_start[after]:
                    at_start[after] = at_start.get(after, set()) | alive
                    waiting.append(after)
    return clashes
