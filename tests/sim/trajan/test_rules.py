"""Trajan's rules file: what is printed, what is refused, and its spreadsheets."""

from collections import Counter
from pathlib import Path

import pytest

import evenhand
from evenhand import InputError, load_rules
from evenhand.sim.registry import find_game
from tests.support import RELEASED_TRAJAN

GAME = find_game("trajan")


def test_the_tiles_add_up_as_the_inventory_says():
    rules = load_rules("trajan").model
    groups = rules.trajan_tiles.values()
    assert Counter("".join(c for group in groups for c in group.colours)) == dict.fromkeys(
        "BGOPWY", 18
    )
    assert sum(group.vp * len(group.colours) for group in groups) == 219
    stacks = Counter(group.stack for group in groups for _ in group.colours)
    assert list(stacks.values()) == [9] * 6
    assert sum(dict(rules.forum_tiles).values()) + sum(rules.senate_tiles.values()) == 70


@pytest.mark.parametrize(
    ("setting", "complaint"),
    [
        ("time_track.5=20", "unknown key '5'"),
        ("time_track.2=0", "time_track.2: must be at least 1"),
        ("rival_penality=2", "did you mean 'rival_penalty'"),
        ("commodities.wien.copies=8", "did you mean 'wine'"),
        ("commodities.wine.copies=200", "commodities: 255 in all, but the limit is 240"),
        ("forum_tiles.bread=-1", "forum_tiles.bread: must be at least 0"),
        ("trays=[forum,forum,military,senate,trajan,construction]", "lacks seaport"),
        ("tokens=1", "too few for the 2 in the camps"),
        ("starting_slots=[2,2]", "names a slot twice"),
        ("ships.pairs.grey=[1,6]", "ships.pairs.grey: has 2 figures, but coloured has 3"),
        ("grid.rows=3", "20 tiles, but the grid has 15 spaces"),
        ("trajan_tiles.points.colours=[BR]", "'BR' is not two of the letters"),
        ("trajan_tiles.bread.stack=demands", "bread.stack: 'demands' is nearly 'demand'"),
        ("trajan_tiles.points.effect=workers", "points.amount: must be at least 1"),
        ("trajan_tiles.plus_two.amount=3", "plus_two.amount: must be 0"),
        ("provinces.noricum.borders=[]", "lists noricum, but noricum does not list raetia"),
        ("provinces.noricum.borders=[raetia,gaul]", "unknown province 'gaul'"),
        ("bonus_tiles.wine_fish.cards=[whine]", "did you mean 'wine'"),
        ("bonus_tiles.wine_fish.grey_per=2", "must be 1 on a tile that pays for cards"),
    ],
)
def test_impossible_rules_are_refused_by_key(setting, complaint):
    with pytest.raises(InputError) as refusal:
        load_rules("trajan", set=setting)
    assert complaint in str(refusal.value)


def test_letter_case_does_not_matter_in_names():
    settings = [
        "trajan_tiles.bread.stack=Demand",
        "trajan_tiles.bread.colours=[gg,Pp,GO]",
        "provinces.Noricum.borders=[Raetia]",
        "bonus_tiles.wine_fish.cards=[Wine,FISH]",
    ]
    assert not load_rules("trajan", set=settings).changes()


def test_a_workbook_of_changed_rules_reads_back_unchanged():
    changes = {
        "commodities": {"silk": {"copies": 3}},
        "trajan_tiles": {"gift": {"stack": "gifts", "vp": 7, "effect": "none", "colours": ["BY"]}},
        "bonus_tiles": {"silk": {"like": "wine_fish", "cards": ["silk"]}},
        "senate_tiles": {"7": 1},
    }
    rules = load_rules("trajan", changes)
    evenhand.rules("trajan", rules=rules, export="rules.xlsx")
    assert load_rules("trajan", "rules.xlsx") == rules


def test_a_deck_table_gives_a_pile_of_tiles():
    Path("piles.csv").write_text("Card;Demand tiles\nBread;7\ngames;4,0\nRELIGION;4\nforum;\n")
    assert load_rules("trajan", "piles.csv").changes() == {
        "demand_tiles.bread": 7,
        "demand_tiles.games": 4,
        "demand_tiles.religion": 4,
    }


def test_a_pile_cannot_hold_another_piles_tiles():
    Path("piles.csv").write_text("Card,demand_tiles\nbread,5\ngames,5\nreligion,5\nsenate,1\n")
    with pytest.raises(InputError, match=r"B5.*demand_tiles cannot hold senate"):
        load_rules("trajan", "piles.csv")


def test_the_other_readings_are_the_other_sources_time_track_and_equal_turns():
    def readings(changes=None):
        found = GAME.experiments.other_readings(load_rules("trajan", set=changes).model)
        return {name: reading.changes for name, reading in found.items()}

    longer = {"time_track.2": 12, "time_track.3": 17, "time_track.4": 22}
    assert readings() == {"longer_time_track": longer, "equal_turns": {"end_of_game": "round"}}
    assert not load_rules("trajan", set=readings(longer)["shorter_time_track"]).changes()
    assert not readings(["time_track.4=30", "end_of_game=round"])


def test_complete_rules_that_lack_the_switches_keep_the_released_readings():
    whole = load_rules("trajan").to_dict() | {"complete": True}
    for key in ["end_of_game", *RELEASED_TRAJAN]:
        del whole[key]
    released = load_rules("trajan", whole)
    assert released.changes() == RELEASED_TRAJAN
    assert "Unlike in the rulebook" in GAME.text.rulings(released.model)[-1]
    assert not load_rules("trajan", {"rival_penalty": 3}).changes()


def test_a_seat_cannot_start_with_more_tokens_than_its_supply_has():
    with pytest.raises(InputError, match="workers: needs 14 tokens, but the supply has 13"):
        load_rules("trajan", set=["seats.3.legionnaires=7", "seats.3.workers=7"])
