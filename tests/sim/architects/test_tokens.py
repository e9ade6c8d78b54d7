import pytest

from tests.sim.architects.table import END, THREE_DECKS, Table, build


@pytest.mark.parametrize(
    ("token", "cards"),
    [
        ("urbanism", {"wood", "clay"}),
        ("crafts", {"papyrus", "glass"}),
        ("jewellery", {"stone", "gold"}),
        ("science", {"compass", "gear", "tablet"}),
        ("propaganda", {"red_horn", "red_two_horns"}),
    ],
)
def test_a_draw_token_fires_on_its_cards_only(token, cards):
    kinds = Table().decoder.numbers
    assert {card for card in kinds if Table().grant(token).take(card).mover == 0} == cards


def test_an_extra_draw_is_optional_and_lapses():
    table = Table().grant("science").take("gear")
    assert table.options() == THREE_DECKS | {END}
    assert table.play(END).take("blue").take("blue").mover == 1


def test_a_draw_token_works_once_a_turn():
    table = Table().grant("science").take("gear").take("tablet")
    assert table.mover == 1
    assert table.take("blue").give("gear").take("compass").state["draws"] == 1


def test_draws_from_different_tokens_add_up():
    table = Table().grant("science urbanism").take("gear").take("wood").take("blue")
    assert (table.hand(), table.mover) == (["blue", "gear", "wood"], 1)


def test_each_copy_acts_by_itself():
    table = Table(set={"tokens.science.copies": 2}).grant("science science").take("gear")
    assert table.state["draws"] == 2


def test_a_draw_is_not_backdated():
    table = Table().give("gear").offer("science").take("gear")
    assert table.play(("trade", ("gear", "gear")), ("token", "science")).mover == 1


def test_other_tokens_work_at_once_on_what_is_held():
    table = Table().give("gold gear").offer("economy").take("gear")
    table.play(("trade", ("gear", "gear")), ("token", "economy"))
    assert table.options() == {build(1, "gold")}


def test_architecture_earns_its_draw_before_the_effect():
    table = Table("ephesus", "giza").grant("architecture").raise_stages(1).complete(2)
    assert (table.state["draws"], table.options()) == (1, {("take", "centre")})


def test_a_token_from_a_stage_earns_no_draw_for_that_stage():
    table = Table("babylon", "giza").raise_stages(1).offer("architecture").complete(2)
    assert table.play(("token", "architecture")).mover == 1


def test_economy_adds_payments_with_one_card_fewer():
    table = Table().grant("economy").give("wood").take("gold")
    assert table.options() == {build(1, "gold"), build(1, "gold wood")}


def test_economy_is_used_up_only_by_a_payment_that_needs_it():
    def after(payment):
        return Table().grant("economy").give("wood gold").take("gold").play(build(1, payment))

    assert after("gold wood").options() == {build(2, "gold")}
    assert after("gold").options() == {build(2, "gold wood")}


def test_economy_never_makes_a_payment_empty():
    table = Table(set={"wonders.giza.stages.1.cost": 1}).grant("economy")
    assert table.take("gold").options() == {build(1, "gold")}


def test_two_economies_double_two_gold_cards():
    changes = {"tokens.economy.copies": 2, "wonders.giza.stages.1.cost": 4}
    table = Table(set=changes).grant("economy economy").give("gold").take("gold")
    assert table.options() == {build(1, "gold gold")}


def test_engineering_ignores_the_pattern_once_a_turn():
    table = Table().grant("engineering").give("wood wood stone").take("clay")
    assert build(1, "wood wood") in table.options()
    assert table.play(build(1, "wood wood")).options() == {END}
    assert table.play(END).take("blue").take("blue").options() == {build(2, "clay stone")}


def test_economy_and_engineering_combine():
    table = Table().raise_stages(1, 2, 3, 4).grant("economy engineering").give("wood wood")
    assert table.take("gold").options() == {build(5, "gold wood wood")}


def test_tactics_gives_two_lasting_shields():
    assert Table().grant("tactics").fight().seats[0]["shields"] == 2


def test_decor_scores_more_with_a_finished_wonder():
    assert Table().grant("decor").score() == 4
    assert Table().grant("decor").raise_stages(1, 2, 3, 4, 5).score() == 30 + 6
    assert Table().raise_stages(1, 2, 3, 4, 5).grant("decor").score() == 30 + 6


def test_politics_counts_cat_icons_from_before_and_after():
    table = Table().give("blue_cat blue").grant("politics").give("blue_cat").give("blue_cat", 1)
    assert table.score() == 7 + 2


def test_strategy_counts_military_tokens():
    assert Table().give("red").fight().grant("strategy").fight().score() == 2 * (3 + 1)


def test_education_counts_every_token_and_itself():
    assert Table().grant("education").score() == 2
    assert Table().grant("crafts education urbanism").score() == 6


def test_culture_is_a_set_whose_last_value_serves_for_more():
    table = Table(set={"tokens.culture.copies": 3})
    assert [table.grant("culture").score() for _ in range(3)] == [4, 12, 12]
