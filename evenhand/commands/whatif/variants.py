"""The variants of a what-if: from files, and from `--try` with its sweeps."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product
from math import prod
from pathlib import Path
from typing import Any, TypeAlias

from evenhand.reports.common.rule_changes import change_text
from evenhand.reports.common.wording import toml_value
from evenhand.sim.base.errors import InputError, quoted
from evenhand.sim.base.files import as_path, is_file
from evenhand.sim.base.names import listed, number_repeats
from evenhand.sim.base.reading import file_title
from evenhand.sim.rules.named_sets import SetNames
from evenhand.sim.rules.ruleset import Rules, RulesSource, change_rules, game_of, load_rules
from evenhand.sim.schema.keys import (
    QUOTED,
    leaves,
    parse_value,
    split_at,
    split_setting,
    typed_key,
    unquoted,
)
from evenhand.study.command_lines import setting_text
from evenhand.study.options import as_list

MAX_VARIANTS = 64
_MOST_NAMED = 5

Try: TypeAlias = str | Mapping[str, Any]
Tries: TypeAlias = Try | Sequence[Try] | None
File: TypeAlias = str | os.PathLike[str] | Rules | Mapping[str, Any]
Files: TypeAlias = RulesSource | Sequence[RulesSource]

# Spaces around = or .., or after a comma that no KEY= follows.
# Text in quotes is matched first, to be kept as it is.
_SLACK = re.compile(rf"({QUOTED})|\s*(=|\.\.)\s*|(,)\s+(?!(?:{QUOTED}|[^\s=])++\s*=)")
_RANGE = re.compile(r"([-+]?\d{1,9})\.\.([-+]?\d{1,9})")


@dataclass(frozen=True)
class Variant:
    name: str
    rules: Rules
    file: File | None = None
    # If it is one step of a sweep over a single number: the sweep's name, and the step.
    sweep: str | None = None
    value: float | None = None


def _split(text: str, separators: str) -> list[str]:
    return [part for part in split_at(separators, text, brackets=True) if part]


def _values(text: str) -> list[Any]:
    values: list[Any] = []
    for part in _split(text, ","):
        if span := _RANGE.fullmatch(part):
            first, last = int(span[1]), int(span[2])
            _check_count(abs(last - first) + 1)
            step = 1 if last >= first else -1
            values += range(first, last + step, step)
        else:
            values.append(parse_value(part))
    if not values:
        raise InputError(f"--try: {quoted(text)} gives no value")
    return values


def _check_count(count: int) -> None:
    if count > MAX_VARIANTS:
        raise InputError(f"that makes {count:,} variants, but the limit is {MAX_VARIANTS}")


def _options(entry: Try) -> dict[str, list[Any]]:
    """The values to try for each key."""
    if isinstance(entry, Mapping):
        return {key: list(v) if isinstance(v, range) else [v] for key, v in entry.items()}
    tight = _SLACK.sub(r"\1\2\3", entry)
    options: dict[str, list[Any]] = {}
    for key, text in map(split_setting, _split(tight, " \t\n;") or [entry]):
        if key in options:
            raise InputError(f"--try: {key} is given twice; sweep it as {key}=1,2")
        options[key] = _values(text)
    return options


def try_text(entry: Try) -> str:
    """A variant or a sweep, as `--try` takes it."""
    if isinstance(entry, str):
        return entry
    settings = []
    for key, value in entry.items():
        if isinstance(value, range):
            settings.append(f"{typed_key(key)}={','.join(map(str, value))}")
        else:
            settings.append(setting_text(key, value))
    return " ".join(settings)


def _name(typed: Mapping[str, Any], rules: Rules, baseline: Rules, joint: str) -> str:
    """A variant's default name: its settings as they were typed, and new entries in words."""
    values = {key: value for key, value in typed.items() if not isinstance(value, Mapping)}
    added = {}
    if len(values) < len(typed):
        added = {k: v for k, v in rules.changes(baseline).items() if isinstance(v, Mapping)}
        if not added:
            values |= {
                f"{key}.{below}": value
                for key in typed
                if key not in values
                for below, value in leaves(typed[key])
            }
    words = [change_text(game_of(rules), *each) for each in added.items()]
    settings = joint.join(f"{key}={toml_value(value)}" for key, value in values.items())
    return ", ".join(filter(None, [*words, settings]))


def _title_of(entry: Try) -> tuple[str, Try]:
    """Split "cheaper: KEY=VALUE" into title and settings. A colon in a key starts no title."""
    if isinstance(entry, str):
        title, *rest = split_at(":", entry)
        settings = ":".join(rest)
        is_spaced = settings[:1].isspace()
        if "=" in settings and "=" not in title and (is_spaced or "." not in title):
            return unquoted(title), settings
    return "", entry


def _tried(baseline: Rules, entry: Try) -> Iterator[Variant]:
    title, entry = _title_of(entry)
    options = _options(entry)
    _check_count(prod(map(len, options.values())))
    swept = [key for key, values in options.items() if len(values) > 1]
    numeric = len(swept) == 1 and all(type(value) in (int, float) for value in options[swept[0]])
    for values in product(*options.values()):
        changes = dict(zip(options, values, strict=True))
        rules = change_rules(baseline, set=changes, option="--try")
        variant = Variant(_name(changes, rules, baseline, " "), rules)
        if title:
            steps = ", ".join(toml_value(changes[key]) for key in swept)
            variant = replace(variant, name=f"{title} ({steps})" if swept else title)
        if numeric:
            fixed = {key: value for key, value in changes.items() if key != swept[0]}
            others = _name(fixed, rules, baseline, ", ")
            sweep = swept[0] + (f" (with {others})" if others else "")
            variant = replace(variant, sweep=sweep, value=changes[swept[0]])
        yield variant


def _from_files(baseline: Rules, files: Files) -> Iterable[Variant]:
    given: list[File] = as_list(files)
    _check_count(len(given))
    for file in given:
        name = "variant" if isinstance(file, Rules | Mapping) else file_title(Path(file))
        yield Variant(name, change_rules(baseline, file), file)


def variants_of(baseline: Rules, files: Files, tries: Tries) -> list[Variant]:
    """The variants of `baseline` from --variant and --try, with repeated names numbered."""
    variants = list(_from_files(baseline, files))
    for entry in as_list(tries):
        variants += _tried(baseline, entry)
        _check_count(len(variants))
    if not variants:
        raise InputError('name a change to test: --try "KEY=VALUE" or --variant FILE')
    names = number_repeats([variant.name for variant in variants])
    return [replace(each, name=name) for each, name in zip(variants, names, strict=True)]


def variant_notices(baseline: Rules, variants: list[Variant]) -> list[str]:
    """The variants' notices that the baseline does not already have."""
    notices = dict.fromkeys(notice for variant in variants for notice in variant.rules.notices)
    return [notice for notice in notices if notice not in baseline.notices]


def file_notices(
    baseline: Rules, variant: Variant, rules: RulesSource, with_: SetNames
) -> Iterator[str]:
    """Warn if a variant's file undoes the baseline's changes, or inherits some from --rules.

    `rules` and `with_` are those of the baseline.
    """
    if variant.file is None:
        return
    own = variant.rules.changes()
    if undone := [key for key in baseline.changes() if key not in own]:
        yield f"{variant.name} undoes the baseline's own {listed(undone[:_MOST_NAMED])}."
    paths = [as_path(each) for each in (rules, variant.file) if isinstance(each, str | os.PathLike)]
    if rules is None or not all(map(is_file, paths)):  # a pipe cannot be read twice
        return
    with suppress(InputError):  # a file that cannot stand alone is no second draft
        alone = load_rules(game_of(baseline), variant.file, with_=with_)
        merged = change_rules(load_rules(game_of(baseline), rules, with_=with_), variant.file)
        if kept := list(merged.changes(alone)):
            if len(kept) > _MOST_NAMED:
                kept[_MOST_NAMED:] = [f"{len(kept) - _MOST_NAMED} more"]
            yield (
                f"{variant.name} is laid on top of --rules, so it keeps "
                f"{listed(kept)} from there. If they are two drafts, "
                "`evenhand compare` reads each by itself."
            )
