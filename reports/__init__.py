"""Tables in; terminal text, HTML and charts out. No statistics. Internal."""
