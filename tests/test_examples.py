"""Every shipped example must load, change the game, and play."""

from pathlib import Path

import pytest

import evenhand

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.mark.parametrize(
    ("game", "path"),
    [("architects", path) for path in sorted(EXAMPLES.glob("*.*"))]
    + [("trajan", path) for path in sorted(EXAMPLES.glob("trajan/*.*"))],
    ids=lambda value: Path(value).name,
)
def test_rules(game, path, no_pages):
    result = evenhand.whatif(game, variant=path, games=300, seed=1)
    (variant,) = result.tables["variants"].itertuples()
    assert variant.games_differing > 0
    assert variant.irregular_after < 0.01


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("bots/*.toml")), ids=lambda path: path.name)
def test_bots(path):
    result = evenhand.simulate("architects", players=2, bots=[path, "standard"], games=5000, seed=1)
    assert result.tables["bots"].set_index("bot").loc[path.stem, "high"] < 0.5
