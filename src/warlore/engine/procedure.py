"""Procedures: rules that a player can ask about by name, with typed parameters."""

import inspect
import random
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from itertools import product
from math import prod
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar, get_type_hints

import msgspec

from warlore.engine.convert import build
from warlore.engine.fields import Field, fields, members
from warlore.engine.rulebook import Rulebook
from warlore.engine.table import Outcome, State, Table

P = ParamSpec("P")
R = TypeVar("R")
C = TypeVar("C")


class Described(Generic[C, P, R]):
    """A function whose parameters, after the first, are what a user gives."""

    def __init__(self, function: Callable[Concatenate[C, P], R]) -> None:
        self.function = function
        self.name = function.__name__
        self.about = inspect.getdoc(function) or ""
        self.__doc__, self.__module__ = function.__doc__, function.__module__

    def __reduce__(self) -> str:
        return self.function.__qualname__  # Sent to a worker by name, as a function is.

    def __call__(self, context: C, /, *args: P.args, **kwargs: P.kwargs) -> R:
        return self.function(context, *args, **kwargs)

    @property
    def summary(self) -> str:
        return " ".join(self.about.partition("\n\n")[0].split())

    @cached_property
    def arguments(self) -> type[State]:
        """The parameters as a struct. It is the state at which the function is about to run."""
        hints, function = get_type_hints(self.function, include_extras=True), self.function
        declared: list[Any] = []
        for parameter in list(inspect.signature(function).parameters.values())[1:]:
            has_default = parameter.default is not parameter.empty
            kind = hints.get(parameter.name, type(parameter.default) if has_default else int)
            declared.append((parameter.name, kind, *([parameter.default] if has_default else [])))

        def step(arguments: State, context: Any) -> Any:
            return function(context, **msgspec.structs.asdict(arguments))  # type: ignore[call-arg]

        return msgspec.defstruct(  # type: ignore[return-value]
            self.name, declared, bases=(State,), namespace={"step": step}, kw_only=True
        )

    @property
    def parameters(self) -> tuple[Field, ...]:
        return fields(self.arguments)

    def given(self, values: Mapping[str, Any]) -> State:
        """Check a user's values against the parameters."""
        return build(self.arguments, values, "parameter")


class Procedure(Described[Table, P, R]):
    """A rule. It returns an `Outcome`, or a `State` to be stepped until that gives one."""

    @cached_property
    def outcome_fields(self) -> tuple[Field, ...]:
        """As far as return annotations tell."""
        found: dict[str, Field] = {}
        steps: list[Callable[..., Any]] = [self.function]
        for step in steps:
            for kind in members(get_type_hints(step).get("return")):
                if isinstance(kind, type) and issubclass(kind, Outcome):
                    found.update((field.name, field) for field in fields(kind))
                elif isinstance(kind, type) and issubclass(kind, State) and kind.step not in steps:
                    steps.append(kind.step)
        return tuple(found.values())

    def usual(self, book: Rulebook) -> dict[str, list[Any]]:
        """The values met in play, for each parameter."""
        return {
            field.name: list(field.about.usual or book.rows.get(field.about.rows) or field.usual)
            for field in self.parameters
        }

    def example(self, book: Rulebook) -> dict[str, Any]:
        """A value for each parameter that has no default."""
        usual = self.usual(book)
        return {
            field.name: values[(len(values) - 1) // 2]
            for field in self.parameters
            if field.required and (values := usual[field.name])
        }

    def cases(self, book: Rulebook, most: int) -> Iterator[dict[str, Any]]:
        """Every mix of usual values, or a fixed sample of them if there are over `most`."""
        usual = self.usual(book)
        if prod(map(len, usual.values())) <= most:
            return (dict(zip(usual, values, strict=True)) for values in product(*usual.values()))
        sample = random.Random(0).choice
        return ({name: sample(values) for name, values in usual.items()} for _ in range(most))


def procedure(function: Callable[Concatenate[Table, P], R]) -> Procedure[P, R]:
    """Make a rule available to every runner. Other rules can still call it as a function."""
    return Procedure(function)
