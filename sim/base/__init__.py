"""What every layer needs: errors for bad input, names as text, and files."""
