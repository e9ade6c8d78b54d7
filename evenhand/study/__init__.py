"""What every command shares: reading its options, and claiming and writing its output."""
