"""Board game balance from millions of simulated games.

The names in `__all__` are the public API, described in docs/python.md. Everything else, including
`evenhand.sim`, `.analysis` and `.reports`, is internal.
"""

import importlib
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from evenhand import bots
    from evenhand.sim.errors import InputError
    from evenhand.sim.rules.ruleset import load_rules
    from evenhand.sim.runs import open_run
    from evenhand.studies.balancing import balance
    from evenhand.studies.checking_plays import plays
    from evenhand.studies.comparing import whatif
    from evenhand.studies.replaying import replay
    from evenhand.studies.reporting import report
    from evenhand.studies.showing_rules import rules
    from evenhand.studies.simulating import resume, simulate
    from evenhand.studies.tuning import tune
    from evenhand.studies.valuing import worth

__all__ = [
    "InputError",
    "balance",
    "bots",
    "load_rules",
    "open_run",
    "plays",
    "replay",
    "report",
    "resume",
    "rules",
    "simulate",
    "tune",
    "whatif",
    "worth",
]

# Imported on first use, so that `evenhand --help` does not wait for numba and pandas.
_HOMES = {
    "InputError": "sim.errors",
    "balance": "studies.balancing",
    "load_rules": "sim.rules.ruleset",
    "open_run": "sim.runs",
    "plays": "studies.checking_plays",
    "replay": "studies.replaying",
    "report": "studies.reporting",
    "resume": "studies.simulating",
    "rules": "studies.showing_rules",
    "simulate": "studies.simulating",
    "tune": "studies.tuning",
    "worth": "studies.valuing",
    "whatif": "studies.comparing",
}


def __getattr__(name: str) -> Any:
    if name == "bots":
        return importlib.import_module("evenhand.bots")
    if name not in _HOMES:
        raise AttributeError(f"module 'evenhand' has no attribute {name!r}")
    return getattr(importlib.import_module(f"evenhand.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
