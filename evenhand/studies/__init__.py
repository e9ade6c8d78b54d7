"""One module for each command, joining simulation, analysis and report. Internal."""
