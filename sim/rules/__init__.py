"""Rules as data, for any game: reading, changing, checking and writing them."""
