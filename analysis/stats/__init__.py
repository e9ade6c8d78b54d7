"""Statistical methods that know nothing of games: sums, intervals, verdicts and stopping rules."""
