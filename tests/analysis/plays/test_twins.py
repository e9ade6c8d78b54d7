"""Each simulated chair keeps all that is known of its player."""

from evenhand.analysis.plays.seating import SCORE, Chair
from evenhand.experiments.matched_tables import matched_scenario, play_matched
from tests.support import scenario


def test_a_known_boat_never_takes_another_players_known_seat():
    base = scenario(3, set={"seats.1.vp": 900, "seats.2.vp": 300}, game="trawl")
    seating = (Chair("ketch", 0), Chair("", 1), Chair("", 0))
    scores = play_matched(matched_scenario(base, seating), seating, range(100, 400))[SCORE]
    assert (scores[:, 1] >= 900).all()
    assert 0.4 < (scores[:, 0] >= 300).mean() < 0.6
