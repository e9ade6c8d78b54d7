from pathlib import Path

import evenhand


def test_what_every_game_must_pass() -> None:
    evenhand.check(Path(__file__).parent)
