"""Random expressions, each with its meaning written out plainly and without the product's code.

A meaning is a function of `throw` (faces -> one face) and the names in reach.
"""

import math
import operator
from collections import Counter
from fractions import Fraction

TESTS = {
    "==": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
SUMS = {"+": operator.add, "-": operator.sub, "*": operator.mul}
DICE = {"d2": [1, 2], "d3": [1, 2, 3], "d4": [1, 2, 3, 4], "d{-1,0,0,3}": [-1, 0, 0, 3]}


class TooManyRolls(Exception):
    pass


def every_way(meaning, most=3000):
    """Run `meaning(throw)` once for every sequence of faces."""
    chances, waiting = Counter(), [()]
    while waiting:
        if (most := most - 1) < 0:
            raise TooManyRolls
        path, sides = list(waiting.pop()), []

        def throw(faces, path=path, sides=sides):
            if len(sides) == len(path):
                waiting.extend((*path, other) for other in range(1, len(faces)))
                path.append(0)
            sides.append(len(faces))
            return faces[path[len(sides) - 1]]

        result = meaning(throw)
        chances[result] += Fraction(1, math.prod(sides))
    return dict(chances)


def a_die(random):
    text, faces = random.choice(list(DICE.items()))
    low, top = min(faces), max(faces)
    kind = random.choice(["", "", "", "ro", "rr", "explode"])
    if kind == "ro":
        return f"{text}ro<={low + 1}", lambda t: f if (f := t(faces)) > low + 1 else t(faces), 0
    if kind == "rr":
        return f"{text}rr{low}", lambda t: t([face for face in faces if face != low]), 0
    if kind == "explode":
        return text, lambda t: f if (f := t(faces)) < top else f + t(faces), 1
    return text, lambda t: t(faces), 0


def a_pool(random, names):
    pools = [name for name, is_pool in names.items() if is_pool]
    if pools and random.random() < 0.7:
        name = random.choice(pools)
        return name, lambda t, n: n[name]
    text, die, explosions = a_die(random)
    count = random.choice([0, 1, 2, 2, 3, 3, None])
    text = f"{'(d3-1)' if count is None else count}{text}"
    keeps = [(random.choice(["kh", "kl", "dh", "dl"]), random.randint(0, 3)) for _ in range(2)]
    keeps = keeps[: random.choice([0, 0, 1, 2])]
    text += "".join(f"{kind}{number}" for kind, number in keeps)

    def pool(t, n):
        faces = [die(t) for _ in range(t([0, 1, 2]) if count is None else count)]
        for kind, number in keeps:
            faces.sort(reverse=kind[1] == "h")
            faces = faces[:number] if kind[0] == "k" else faces[number:]
        return sorted(faces, reverse=True)

    return f"explode({text}, 1)" if explosions else text, pool


def a_reading(random, names):
    text, pool = a_pool(random, names)
    k, symbol = random.randint(0, 3), random.choice(list(TESTS))
    other_text, other = a_pool(random, names)
    return random.choice(
        [
            (text, lambda t, n: sum(pool(t, n))),
            (f"highest({text})", lambda t, n: sum(pool(t, n)[:1])),
            (f"highest({text}, d2 + 0)", lambda t, n: sum(pool(t, n)[: t([1, 2])])),
            (f"lowest({text}, {k})", lambda t, n: sum(pool(t, n)[::-1][:k])),
            (
                f"count({text}, {symbol}{k})",
                lambda t, n: sum(TESTS[symbol](face, k) for face in pool(t, n)),
            ),
            (f"matches({text})", lambda t, n: max(Counter(pool(t, n)).values(), default=0)),
            (
                f"wins({text}, {other_text})",
                lambda t, n: sum(a > b for a, b in zip(pool(t, n), other(t, n), strict=False)),
            ),
        ]
    )


def an_expression(random, names, depth):
    if depth == 0:
        numbers = [name for name, is_pool in names.items() if not is_pool]
        if numbers and random.random() < 0.4:
            name = random.choice(numbers)
            return name, lambda t, n: n[name]
        k = random.randint(0, 4)
        return (str(k), lambda t, n: k) if random.random() < 0.2 else a_reading(random, names)
    if random.random() < 0.35:
        name, is_pool = random.choice("uvw"), random.random() < 0.7
        if is_pool:
            text, value = a_pool(random, names)
        else:
            text, value = an_expression(random, names, depth - 1)
            text += " + 0"
        body_text, body = an_expression(
            random, {**names, name: is_pool}, depth - random.randint(0, 1)
        )
        return f"({name} = {text}; {body_text})", lambda t, n: body(t, {**n, name: value(t, n)})
    (x, a), (y, b), (z, c) = (an_expression(random, names, depth - 1) for _ in range(3))
    symbol, does = random.choice([*SUMS.items(), *SUMS.items(), *TESTS.items()])
    return random.choice(
        [
            *[(f"({x} {symbol} {y})", lambda t, n: does(a(t, n), b(t, n)))] * 5,
            (f"max({x}, {y})", lambda t, n: max(a(t, n), b(t, n))),
            (f"abs(-{x})", lambda t, n: abs(a(t, n))),
            (f"({x} / 2)", lambda t, n: Fraction(a(t, n)) / 2),
            (f"ceil({x} / 3)", lambda t, n: math.ceil(Fraction(a(t, n)) / 3)),
            (f"({x} and not {y})", lambda t, n: bool(a(t, n) and not b(t, n))),
            (f"({x} or {y})", lambda t, n: bool(a(t, n) or b(t, n))),
            (f"(if {x} then {y} else {z})", lambda t, n: b(t, n) if a(t, n) else c(t, n)),
            (f"(2 @ {x})", lambda t, n: a(t, n) + a(t, n)),
            (f"((d3-1) @ {x})", lambda t, n: sum(a(t, n) for _ in range(t([0, 1, 2])))),
        ]
    )
