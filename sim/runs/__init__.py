"""The log format, and run folders."""
