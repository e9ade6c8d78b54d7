"""CSV and xlsx files as grids of cells, and the tables in them. For rules and play logs alike."""
