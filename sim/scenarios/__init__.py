"""Who plays, and by which rules: scenarios, and the bots and networks in them."""
