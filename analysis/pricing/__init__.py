"""What things are worth in VP: picks, combinations, seats and dealt items."""
