"""How much work a game is, and how large its scores are."""

from dataclasses import dataclass


@dataclass(kw_only=True)
class Scale:
    # Roughly what a scripted seat's game takes, in units of four microseconds. It sizes chunks of
    # work and the default budgets of studies.
    cost: float = 1
    # The default number of games for each table size in a study.
    usual_games: int = 100_000
    # How much self-play, in games times seats, adapts a network to changed rules; and how much
    # teaches a game to a bot that ships with no network.
    adapting_seats: int = 500_000
    learning_seats: int = 1_500_000
    # The initial weight of the entropy bonus, which makes a bot try moves that it does not favour.
    # Games with long plans need more, and so do those with few decisions.
    exploration: float = 0.02

    # A winning margin that is neither close nor a rout. Search and training weigh margins by it.
    close_margin: float = 6
    # The VP that count as one small step, in pricing them and in tuning.
    vp_step: int = 1
    # A learning bot's reward for a win, and for each VP of lead over the average rival.
    reward_per_win: float = 1
    reward_per_vp: float = 0.01
