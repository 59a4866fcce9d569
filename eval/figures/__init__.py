"""Readings summed up: shares, verdicts and their statistics."""
