"""What every game's rules schema is built from: tables, dotted keys and merging."""
