"""One module or folder for each command, under the command's name. Internal."""
