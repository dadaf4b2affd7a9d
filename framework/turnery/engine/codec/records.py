"""The codec of a dataclass, which also takes its subclasses. Those are stored with a `$type`."""

import dataclasses
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Any, get_type_hints

from turnery.engine.codec import batches
from turnery.engine.codec.base import Codec, Loading, Mismatch, Saving, expect
from turnery.engine.rules_error import RulesError
from turnery.engine.subclasses import TYPE_KEY, declared, needs_its_name

DEEPEST = 100  # records within records; JSON readers and Python's own stack have limits


def hints_of(kind: type) -> dict[str, Any]:
    """A class may name itself or its parents in quotes, wherever it is defined."""
    own = {parent.__name__: parent for parent in reversed(kind.__mro__)}
    try:
        return get_type_hints(kind, include_extras=True)
    except NameError:
        pass
    try:
        return get_type_hints(kind, localns=own, include_extras=True)
    except NameError as error:
        raise RulesError(f"{kind.__name__} has an annotation that is unknown: {error}") from None


class Record:
    """The fields of one dataclass."""

    def __init__(self, kind: Any) -> None:
        self.kind = kind
        self.fields: dict[str, Codec] = {}
        self.is_frozen = kind.__dataclass_params__.frozen and kind.__eq__ is not object.__eq__
        self._given = [field.name for field in dataclasses.fields(kind) if field.init]
        # Code that runs in a constructor could change the values a second time.
        self._runs_code = (
            hasattr(kind, "__post_init__")
            or getattr(kind.__init__, "__code__", None) is None
            or not kind.__init__.__code__.co_filename.startswith("<")
            or len(self._given) < len(dataclasses.fields(kind))
            or any(isinstance(hint, dataclasses.InitVar) for hint in hints_of(kind).values())
        )

    @property
    def is_simple(self) -> bool:
        """Whether it is no more than its fields, which never change."""
        return bool(self.is_frozen and not self._runs_code)

    def read_fields(self, codec_for: Callable[[Any], Codec]) -> None:
        hints = hints_of(self.kind)
        for field in dataclasses.fields(self.kind):
            try:
                self.fields[field.name] = codec_for(hints[field.name])
            except RulesError as error:
                raise RulesError(f"{self.kind.__name__}.{field.name}: {error}") from None

    def encode(self, value: Any, saving: Saving) -> dict[str, Any]:
        if not self.is_frozen:
            saving.met.append(id(value))
        saving.depth += 1
        try:
            if saving.depth > DEEPEST:
                name = self.kind.__name__
                raise Mismatch(f"no {name} inside itself, and at most {DEEPEST} levels", name)
            data = {n: codec.encode(getattr(value, n), saving) for n, codec in self.fields.items()}
        except AttributeError as error:
            raise Mismatch(f"{self.kind.__name__} with all its fields set", str(error)) from None
        finally:
            saving.depth -= 1
        if saving.is_stored and not self.fields.keys() >= getattr(value, "__dict__", data).keys():
            self._check_other_attributes(value)
        return data

    def _check_other_attributes(self, value: Any) -> None:
        """They are not stored, so the constructor must work them out again from the fields."""
        others = vars(value).keys() - self.fields.keys()
        cached = {n for n in others if isinstance(getattr(self.kind, n, None), cached_property)}
        for name in cached:
            del vars(value)[name]
        if others := others - cached:
            twin = self._construct(_copied({name: getattr(value, name) for name in self._given}))
            for name in sorted(others):
                if name not in vars(twin) or vars(twin)[name] != vars(value)[name]:
                    raise Mismatch(f"{self.kind.__name__}.{name} to be declared as a field", value)

    def _construct(self, values: dict[str, Any]) -> Any:
        with suppress(Exception):  # it may check what held only when the record was first made
            return self.kind(**{name: values[name] for name in self._given if name in values})
        return object.__new__(self.kind)

    def decode(self, data: dict[str, Any], loading: Loading) -> Any:
        def values() -> dict[str, Any]:
            return {n: c.decode(data[n], loading) for n, c in self.fields.items() if n in data}

        if loading.is_stored and not self.fields.keys() >= data.keys():
            for name in sorted(data.keys() - self.fields.keys() - {TYPE_KEY}):
                loading.dropped[f"{self.kind.__name__}.{name}"] = None
        if loading.is_stored and self._runs_code:
            value = self._construct(values())
            for name, each in values().items():
                object.__setattr__(value, name, each)
            if all(hasattr(value, name) for name in self.fields):
                return value
        else:
            given = {name: each for name, each in values().items() if name in self._given}
            with suppress(TypeError):
                return self.kind(**given)
        raise Mismatch(f"{self.kind.__name__} with {', '.join(self.fields)}", data)


def _copied(value: Any) -> Any:
    """Deep enough that a constructor cannot change the original's lists, sets and dicts."""
    if type(value) is dict:
        return {key: _copied(each) for key, each in value.items()}
    if isinstance(value, list | set):
        return type(value)(map(_copied, value))
    return value


_records: dict[type, Record] = {}


def record_of(kind: type, codec_for: Callable[[Any], Codec]) -> Record:
    if kind not in _records:
        record = _records[kind] = Record(kind)  # known before its fields are, which may name it
        try:
            record.read_fields(codec_for)
        except BaseException:
            del _records[kind]
            raise
    return _records[kind]


def dataclass_codec(kind: type, codec_for: Callable[[Any], Codec]) -> Codec:
    own = record_of(kind, codec_for)
    declared.add(kind)

    def encode(value: Any, saving: Saving) -> dict[str, Any]:
        if type(value) is kind:
            data = own.encode(value, saving)
            if saving.is_stored or not needs_its_name(kind):
                return data
        else:
            expect(value, kind, kind.__name__)
            data = record_of(type(value), codec_for).encode(value, saving)
        return data | {TYPE_KEY: saving.name_class(kind, value)}

    def decode(data: Any, loading: Loading) -> Any:
        if TYPE_KEY not in expect(data, dict, kind.__name__) or data[TYPE_KEY] == kind.__name__:
            return own.decode(data, loading)
        return record_of(loading.class_named(kind, data[TYPE_KEY]), codec_for).decode(data, loading)

    return Codec(
        encode, decode, batch=batches.of_records(kind, own.fields) if own.is_simple else None
    )
