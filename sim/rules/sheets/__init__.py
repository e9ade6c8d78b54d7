"""Rules in spreadsheets, for any game: whole workbooks, and deck tables on their own."""
