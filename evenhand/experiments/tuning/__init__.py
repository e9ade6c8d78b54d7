"""The search for a patch, behind `tune` and `balance --brief`."""
