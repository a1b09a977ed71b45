"""Reads a tuning file: rules, each a pattern over names and the values to give to what it matches."""

from __future__ import annotations

import dataclasses
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from robotiq_sim_bridge.backends.registry import BACKENDS
from robotiq_sim_bridge.errors import BridgeError
from robotiq_sim_bridge.files.yaml_fields import Fields, Range
from robotiq_sim_bridge.files.yaml_file import read_yaml
from robotiq_sim_bridge.tuning.attributes import GROUPS, Attribute, Kind, Value

MAX_RULES = 1000
MAX_PATTERN_LENGTH = 1000
MAX_REPETITIONS = 4
"""In one alternative of a pattern. Each multiplies the time to match by the length of the name."""
UNNAMED = (Kind.ARTICULATION, Kind.SOLVER)
"""There is one of each, so no pattern is needed to find it."""

_WILDCARD = "It is a regular expression, where any text is `.*`, as in '.*_pad'."
# Such as `(.*)*`, which takes hours to find that it does not match a long name.
_REPEATED_REPEAT = re.compile(r"[*+}][^(]*\)[*+{]")


class Setting(NamedTuple):
    attribute: Attribute
    value: Value
    backends: tuple[str, ...]


@dataclass(frozen=True)
class Rule:
    source: str
    number: int
    pattern: re.Pattern[str]
    settings: tuple[Setting, ...]
    """The common ones first, so that a backend's own win."""
    optional: bool = False
    """Whether the pattern may match nothing."""
    names_objects: bool = True
    """Whether it may match an object. What it gives to the pads reaches the objects in any case."""

    @property
    def where(self) -> str:
        return f"{self.source}, rule {self.number}"


Tuning = tuple[Rule, ...]


def read_tuning(path: str | Path) -> Tuning:
    """No path gives no rules."""
    if not path:
        return ()
    try:
        document = read_yaml(path)
    except BridgeError as error:
        if "alias" in str(error) and "not valid YAML" in str(error):
            raise BridgeError(f"{error} Does a pattern begin with `*`? {_WILDCARD}") from None
        raise
    if not isinstance(document, dict):
        raise BridgeError(f"{path}: a tuning file is the line `rules:`, and under it a list of rules.")
    fields = Fields(document, str(path))
    fields.allow_only(["rules"])
    items = fields.items("rules")
    if len(items) > MAX_RULES:
        raise fields.error("rules", f"has {len(items)} items, which is over the limit of {MAX_RULES}.")
    return tuple(_rule(item, str(path), number) for number, item in enumerate(items, start=1))


def all_optional(tuning: Tuning) -> Tuning:
    """For a scene that has changed since the patterns were checked."""
    return tuple(dataclasses.replace(rule, optional=True) for rule in tuning)


def without_objects(tuning: Tuning) -> Tuning:
    """For objects that are not the ones that the file was written for, whatever their names."""
    return tuple(dataclasses.replace(rule, optional=True, names_objects=False) for rule in tuning)


def _rule(item: object, source: str, number: int) -> Rule:
    fields = Fields(item, f"{source}, rule {number}")
    _allow_groups(fields, "match", "optional", *BACKENDS)
    settings = list(_settings(fields, tuple(BACKENDS)))
    for backend in BACKENDS:
        if backend in fields:
            section = Fields(fields.value(backend), f"{fields.where}, {backend}")
            _allow_groups(section)
            settings += _settings(section, (backend,))
    if not settings:
        raise BridgeError(f"{fields.where}: this sets nothing. Add a group: {', '.join(GROUPS)}.")
    needs_pattern = any(setting.attribute.kind not in UNNAMED for setting in settings)
    if "match" in fields and not needs_pattern:
        raise fields.error("match", "has no use, as there is one solver and one articulation. Remove it.")
    pattern = _pattern(fields) if needs_pattern else re.compile("")
    return Rule(source, number, pattern, tuple(settings), fields.flag("optional", False))


def _allow_groups(fields: Fields, *others: str) -> None:
    for group, attributes in GROUPS.items():
        for key in attributes:
            if key in fields and key not in GROUPS:
                raise fields.error(key, f"belongs in a group. Write `{group}: {{{key}: ...}}`.")
    fields.allow_only([*others, *GROUPS])


def _pattern(fields: Fields) -> re.Pattern[str]:
    text = fields.text("match").strip()
    if len(text) > MAX_PATTERN_LENGTH:
        raise fields.error("match", f"is over the limit of {MAX_PATTERN_LENGTH} characters. Split the rule.")
    if _REPEATED_REPEAT.search(text):
        raise fields.error("match", f"repeats a repetition, which can take hours to match. {_WILDCARD}")
    if any(len(re.findall(r"[*+]", each)) > MAX_REPETITIONS for each in text.split("|")):
        raise fields.error(
            "match", f"has over {MAX_REPETITIONS} repetitions (`*` or `+`). Spell more of it out."
        )
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # on what later Pythons may make of `[[`
            return re.compile(text)
    except (re.error, OverflowError, RecursionError, ValueError) as error:
        raise fields.error("match", f"can't be {text[:60]!r} ({error}). {_WILDCARD}") from None


def _settings(fields: Fields, backends: tuple[str, ...]) -> Iterator[Setting]:
    for group, attributes in GROUPS.items():
        if group not in fields:
            continue
        if not isinstance(fields.value(group), dict):
            example = f"`{group}: {{{next(iter(attributes))}: ...}}`"
            raise fields.error(group, f"is a group. Indent its keys under it, or write {example}.")
        values = Fields(fields.value(group), f"{fields.where}, {group}")
        values.allow_only(attributes)
        for key, attribute in attributes.items():
            if key not in values:
                continue
            if not set(backends) <= set(attribute.backends):
                (only,) = attribute.backends
                raise values.error(key, f"exists only on {only}. Put its group under `{only}:` in this rule.")
            yield Setting(attribute, _value(values, attribute), backends)


def _value(fields: Fields, attribute: Attribute) -> Value:
    key, allowed = attribute.key, attribute.allowed
    if allowed is None:
        return fields.flag(key)
    if not isinstance(allowed, Range):
        return fields.choice(key, allowed)
    if attribute.components:
        return fields.vector(key, attribute.components, allowed)
    number = fields.number(key, allowed)
    if attribute.whole and not number.is_integer():
        raise fields.error(key, f"must be a whole number, but is {number:g}.")
    return number
