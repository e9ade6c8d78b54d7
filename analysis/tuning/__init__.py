"""What a search for patches must make fair, and the model that guides it."""
