"""Rules as data, compiled engines, bots, the runner and the log format. Internal."""
