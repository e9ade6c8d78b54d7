"""Architects' bots. Each .toml file here is a named bot: a script, and weights for it.

greedy.py        the frozen yardstick
weights.py       what each weight of the `planner` script means
tables.py        what the planner works out before a game
outlook.py       how near the end is, and who leads
prices.py        what each kind of card is worth to a seat now
planner.py       each kind of decision, by those prices
restrictions.py  what a bot file can forbid
"""
