"""Each simulated chair keeps all that is known of its player."""

from evenhand.analysis.plays.matched_tables import SCORE, Chair, play_twin, twin
from tests.support import scenario


def test_a_known_boat_never_takes_another_players_known_seat():
    base = scenario(3, set={"seats.1.vp": 900, "seats.2.vp": 300}, game="trawl")
    seating = (Chair("ketch", 0), Chair("", 1), Chair("", 0))
    scores = play_twin(twin(base, seating), seating, range(100, 400))[SCORE]
    assert (scores[:, 1] >= 900).all()
    assert 0.4 < (scores[:, 0] >= 300).mean() < 0.6
