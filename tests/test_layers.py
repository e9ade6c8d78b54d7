"""Imports run one way, and nothing outside a game's folder imports that game."""

import re
from pathlib import Path

import pytest

from evenhand.sim.registry import game_names

ROOT = Path(__file__).parents[1]
LAYERS = ["sim", "analysis", "reports", "evenhand"]


def imports(layer):
    for path in (ROOT / layer).rglob("*.py"):
        for module in re.findall(
            r"^\s*(?:from|import) evenhand\.([\w.]+)", path.read_text("utf-8"), re.M
        ):
            yield path.relative_to(ROOT), module.split(".")


@pytest.mark.parametrize("layer", LAYERS[:-1])
def test_a_stage_imports_only_earlier_stages(layer):
    assert {module[0] for _, module in imports(layer)} <= set(LAYERS[: LAYERS.index(layer) + 1])


@pytest.mark.parametrize("game", game_names())
def test_only_a_games_own_folder_imports_it(game):
    users = {
        path.parts[:2] for layer in LAYERS for path, module in imports(layer) if game in module
    }
    assert users == {("sim", game)}
