"""Short ways to set up what many tests need."""

import math
from pathlib import Path
from unittest import mock

import numpy as np
from hypothesis import strategies as st

from evenhand.analysis.tables.balance import overview_tables, report_tables
from evenhand.analysis.tables.nouns import with_nouns
from evenhand.experiments.jobs import play_for_report
from evenhand.sim.rules.ruleset import Rules, load_rules
from evenhand.study import options

WONDERS = ["alexandria", "babylon", "ephesus", "giza", "halicarnassus", "olympia", "rhodes"]
RESOURCES = ["wood", "stone", "clay", "papyrus", "glass", "gold"]
# How release 0.1.0 read Trajan.
RELEASED_TRAJAN = {"tie_break": "track", "wild_demand_bonus": True, "markers_placed_blind": False}


def scenario(
    players=4, bots="standard", seed=1, rules=None, set=None, deal=None, game="architects"
):
    ruleset = rules if isinstance(rules, Rules) and not set else load_rules(game, rules, set)
    (made,) = options.scenarios(ruleset, [players], bots, deal, seed)
    return made


def inner_tables(played, games, tolerance=0.1):
    """Under the fixed names that `analysis` and `reports` use."""
    games = range(games) if isinstance(games, int) else games
    sums = play_for_report(played, games)
    return report_tables(played, sums, tolerance)


def tables_of(played, games, tolerance=0.1):
    return with_nouns(played.game, inner_tables(played, games, tolerance))


def alone(bot, among, players=2, games=20_000, game="architects"):
    """The bot's win share, at tables where all the others are `among`."""
    played = scenario(players, [bot, *[among] * (players - 1)], game=game)
    return overview_tables(played, play_for_report(played, range(games)))["bots"].iloc[0]


def without_charts():
    """Within it, a report's charts are empty. Drawing them costs more than a small study."""
    return mock.patch("evenhand.reports.render.charts.as_svg", lambda draw: b"")


def restricted(*restrictions, base="standard"):
    Path("restricted.toml").write_text(f'base = "{base}"\nrestrictions = {list(restrictions)}')
    return "restricted.toml"


def assert_matches(values, figure, rounding, their_error):
    """The mean is within four combined standard errors of a published figure."""
    values = np.asarray(values, dtype=float)
    combined = math.hypot(values.std() / math.sqrt(len(values)), their_error)
    assert abs(values.mean() - figure) <= 4 * combined + rounding


def extreme(low, high):
    return st.sampled_from([low, high]) | st.integers(low, high)


def clones(set=None):
    """Seven copies of Giza, with the ending that makes the seats fair too."""
    wonders = {name: {"like": "giza"} for name in WONDERS if name != "giza"}
    return load_rules("architects", {"end_of_game": "round", "wonders": wonders}, set)


def without_resources():
    decks = ["centre", *(f"wonders.{wonder}.deck" for wonder in WONDERS)]
    return {f"{deck}.{card}": 0 for deck in decks for card in RESOURCES}


def column(table, subject, name="estimate"):
    return dict(zip(table[subject], table[name], strict=True))


def files_in(folder):
    """Every file's bytes, by its path within the folder."""
    paths = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
