"""Teaching bots by self-play, for a study.

training_run  one network's training, for so many games or so long
cache         networks that were learned before
challenging   how much a bot can be beaten by, and whether it should mix its moves
teaching      what a study's bots must learn before they play: the game, or changed rules
"""
