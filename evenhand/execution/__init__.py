"""Play named batches of games on the workers, and keep what is finished."""
