"""`play`: take seats yourself, against bots."""
