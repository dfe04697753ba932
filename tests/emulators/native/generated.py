"""Seeded sketches of arithmetic, promotions and layout, whose output any AVR compiler agrees on.

They have nothing that C++ leaves undefined. A signed sum or product goes through the unsigned type
of its promoted width, so it still shows that width.
"""

from random import Random

WHOLE = (
    *("char", "signed char", "byte", "bool", "short", "int", "unsigned", "word", "long"),
    *("unsigned long", "int8_t", "int16_t", "uint16_t", "int32_t", "size_t", "long long"),
)
LITERALS = "7 343 1000 32767 32768 40000 65535 0x7FFF 0x8000 0xFFFF 70000 3U 9L 5UL 'x' true"
MEMBERS = (*WHOLE, "float", "double", "char *", "Way", "long double")

PRELUDE = """
enum Way { NORTH, SOUTH };
template <class T> struct Unsigned { typedef T Type; };
template <> struct Unsigned<int> { typedef unsigned Type; };
template <> struct Unsigned<long> { typedef unsigned long Type; };
template <> struct Unsigned<long long> { typedef unsigned long long Type; };
#define WRAPPING(name, op) template <class A, class B> auto name(A a, B b) -> decltype(a op b) { \\
  typedef typename Unsigned<decltype(a op b)>::Type U; return U(a) op U(b); }
WRAPPING(add, +) WRAPPING(sub, -) WRAPPING(mul, *)
#define DIVISOR(x) (((x) & 63) + 2)
#define SHOW(x) show(x, sizeof(x))
template <class T> void show(T value, int size) {
  Serial.print(size); Serial.print(value < 0 ? '-' : '+');
  Serial.print((unsigned long)((unsigned long long)value >> 32), HEX); Serial.print(':');
  Serial.println((unsigned long)value, HEX);
}
void show(double value, int size) { Serial.print(size); Serial.println(value, 4); }
void show(float value, int size) { show(double(value), size); }
"""


def sketch(seed, count=40):
    """It prints at least `count` lines, and then `end`."""
    random = Random(seed)
    names = [f"v{number}" for number in range(12)]
    # Volatile, so that the arithmetic is done by the program and not by its compiler.
    lines = [
        f"volatile {(kind := random.choice(WHOLE))} {name} = ({kind}){_number(random)}LL;"
        for name in names
    ]
    body = []
    for number in range(count):
        body.append(f"SHOW({_expression(random, names, 3)});")
        if number % 4 == 0:
            operator = random.choice(["=", "^=", "|="])
            body.append(f"{random.choice(names)} {operator} {_expression(random, names, 2)};")
        if number % 8 == 0:
            a, b = (f"int16_t({_expression(random, names, 1)})" for _ in range(2))
            body.append(f"SHOW({a} / 7.3 {random.choice('+-*')} {b} / 999.0);")
            body.append(f"SHOW(long({a} * 1000.1));")
            body += _layout(random, number, lines)
    statements = "\n  ".join(body)
    lines.append(
        f'void setup() {{\n  Serial.begin(1000000);\n  {statements}\n  Serial.print("end");'
    )
    return PRELUDE + "\n".join(lines) + "\n}\nvoid loop() {}\n"


def _number(random):
    return random.choice([-1, 1]) * random.getrandbits(random.choice([3, 7, 8, 15, 16, 31, 40]))


def _expression(random, names, depth):
    if not depth:
        return random.choice(names if random.random() < 0.7 else LITERALS.split())
    a, b = (_expression(random, names, random.randrange(depth)) for _ in range(2))
    return random.choice(
        [
            f"{random.choice(['add', 'sub', 'mul'])}({a}, {b})",
            f"mul({a}, {b})",
            f"({a} {random.choice('/%')} DIVISOR({b}))",
            f"({a} {random.choice(['&', '|', '^', '<', '>=', '=='])} {b})",
            f"({a} >> ({b} & 15))",
            f"(byte({a}) << ({b} & 7) | byte({b}) << 8)",
            f"(({random.choice(WHOLE)}){a})",
            f"(~{a})",
            f"({random.choice(names)} & 1 ? {a} : {b})",
        ]
    )


def _layout(random, number, declarations):
    members = [
        f"{random.choice(MEMBERS)} m{index}{random.choice(['', '', '[3]'])};"
        for index in range(random.randint(1, 4))
    ]
    fields = [
        f"{random.choice(['byte', 'unsigned'])} f{n} : {random.randint(1, 7)};" for n in range(3)
    ]
    members.insert(random.randint(0, len(members)), " ".join(fields))
    declarations.append(f"struct S{number} {{ {' '.join(members)} int last; }};")
    declarations.append(f"struct D{number} : S{number} {{ virtual void f() {{}} char c; }};")
    return [
        f"SHOW(sizeof(S{number})); SHOW(sizeof(D{number})); SHOW(offsetof(S{number}, last));",
        f"{{ S{number} s; memset(&s, 0, sizeof s); s.f1 = ~0; s.f2 = 1; s.last = -2; word sum = 0;",
        "  for (word i = 0; i < sizeof s; i++) sum = sum * 31 + ((byte *)&s)[i]; SHOW(sum); }",
    ]
