"""CSV and xlsx files, read into grids of cells."""
