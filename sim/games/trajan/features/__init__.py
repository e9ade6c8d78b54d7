"""What a learned bot is told. sim/core/network/features.py explains fields and features."""
