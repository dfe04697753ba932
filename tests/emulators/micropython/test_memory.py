"""A Pico's stack and heap. The figures are those of MicroPython 1.28 on an emulated RP2040."""

import pytest

from tests.emulators.micropython.test_ports import warned

RECURSIONS = """
    n = 0
    def plain(k):
        global n; n += 1
        plain(k + 1)
    def many(a, b, c, d, e, f):
        global n; n += 1
        many(a, b, c, d, e, f)
    class Maze:
        def visit(self, x, y):
            global n; n += 1
            for dx in 1, 2:
                self.visit(x + dx, y)
        @property
        def deep(self):
            global n; n += 1
            return self.deep
    class Node:
        def __init__(self):
            global n; n += 1
            self.next = Node()
    def walk():
        global n; n += 1
        yield from walk()
    def outer():
        def inner():
            global n; n += 1
            inner()
        inner()
    def any_of(k):
        global n; n += 1
        return any(any_of(j) for j in (k,))
    def each(k):
        global n; n += 1
        return [each(j) for j in (k,)]
    def key(k):
        global n; n += 1
        return min((k,), key=key)
    def depth(f, *a):
        global n; n = 0
        try: f(*a)
        except RuntimeError: return n
    print(depth(plain, 0), depth(many, 1, 1, 1, 1, 1, 1), depth(Maze().visit, 0, 0))
    print(depth(lambda: Maze().deep), depth(Node), depth(list, walk()), depth(outer))
    print(depth(any_of, 0), depth(each, 0), depth(key, 0))
    def below(k):
        if k: return below(k - 1)
        Timer(mode=0, period=1, callback=lambda t: print(depth(plain, 0)))
        time.sleep_ms(20)
    below(15)
"""


def test_the_stack_holds_as_many_calls_as_the_ports(run):
    result = run(RECURSIONS)
    depths = list(map(int, result.serial.split()))
    assert depths == pytest.approx([30, 36, 33, 19, 20, 37, 21, 13, 15, 19, 11], abs=1)
    assert not warned(result, "stack")


def test_an_overflow_that_a_bare_except_hides_is_named(run):
    result = run("def fill(n): return n and fill(n - 1)\ntry: fill(40)\nexcept: pass")
    assert warned(result, "stack overflowed at main.py:9", "of `fill`")


def test_an_esp32_has_twice_the_stack(run):
    code = "def fill(n): return n and fill(n - 1)\nprint(fill(55))\nfill(80)"
    result = run(code, "tof-gyro")
    assert result.serial == "0\n" and "maximum recursion depth" in result.message


@pytest.mark.parametrize(("size", "outcome"), [(0, "explorer_error"), (8000, "no_route")])
def test_a_thread_has_a_smaller_stack_unless_it_asks(run, size, outcome):
    result = run(f"""
        import _thread
        def fill(n): return n and fill(n - 1)
        _thread.stack_size({size})
        _thread.start_new_thread(fill, (22,))
    """)
    assert result.outcome == outcome


def test_objects_take_the_ports_bytes_and_a_collection_its_time(run):
    result = run("""
        import gc
        class Cell:
            def __init__(self): self.a = self.b = self.c = 1
        def measure(make):
            gc.collect(); before = gc.mem_alloc()
            kept = make()
            gc.collect(); began = time.ticks_us(); gc.collect()
            print(time.ticks_diff(time.ticks_us(), began), gc.mem_alloc() - before)
        measure(lambda: [(i, i) for i in range(256)])
        measure(lambda: {i: i for i in range(256)})
        measure(lambda: [Cell() for i in range(256)])
        measure(lambda: [[0] * 16 for i in range(16)])
        measure(lambda: [[[i + 0.5 for i in range(15)] for j in range(15)] for k in range(15)])
        measure(lambda: [i + 0.5 for i in range(5000)])
        measure(lambda: bytearray(100000))
    """)
    pauses_us, sizes = zip(
        *(map(int, row.split()) for row in result.serial.splitlines()), strict=True
    )
    assert sizes == pytest.approx([5136, 2368, 13328, 1360, 73280, 112800, 100032], rel=0.02)
    assert pauses_us[-3:] == pytest.approx([8270, 18680, 7940], rel=0.1)


def test_floats_fill_the_heap_and_a_collection_stops_the_loop(run):
    code = """
        kept = [[i] for i in range(4000)], [i + 0.5 for i in range(3000)]
        go(1)
        x, longest = START, 0
        for i in range(4000):
            began = time.ticks_us()
            x += 1
            longest = max(longest, time.ticks_diff(time.ticks_us(), began))
        print(longest // 1000)
    """
    whole, floats = run(code.replace("START", "0")), run(code.replace("START", "0.0"))
    assert int(whole.serial) == 0 and not warned(whole, "garbage")
    assert int(floats.serial) > 30 and warned(floats, "collecting garbage", "main.py:15")


@pytest.mark.parametrize(
    "code",
    [
        "log = []\nwhile True: log.append((time.ticks_ms(), 0.5 * len(log)))",
        "log = []\nwhile True: log.append(1)",
        "size = 300\ngrid = [[0] * size for _ in range(size)]",
        "import gc; gc.disable(); x = 0.0\nwhile True: x += 1",
    ],
)
def test_the_heap_runs_out(run, code):
    message = run(code).message
    assert "MemoryError" in message and "heap of 245 KB" in message and "line 10" in message


@pytest.mark.parametrize(
    ("line", "allocates"),
    [
        ("self.count += 1; self.data[0] = time.ticks_us() & 255; a, b = 1, self.count", False),
        ("micropython.schedule(self.kept, 0); self.speed = -1.5", False),
        ("self.speed = self.count / 2", True),
        ("self.speed += 1", True),
        ("self.last = self.count, 1", True),
        ("print(f'{self.count}')", True),
        ("self.times.append(1)", True),
        ("micropython.schedule(self.later, 0)", True),
    ],
)
def test_a_hard_interrupt_may_not_allocate(run, line, allocates):
    result = run(f"""
        class Wheel:
            def __init__(self):
                self.count, self.speed, self.times, self.data = 0, 0.0, [], bytearray(1)
                self.kept = self.later
            def later(self, _): pass
            def edge(self, _):
                {line}
        timer = Timer(period=1, callback=Wheel().edge, hard=True)
        time.sleep_ms(10); timer.deinit()
    """)
    assert ("may not allocate" in result.message and "line 16" in result.message) == allocates
    assert (result.outcome == "explorer_error") == allocates
