"""Trains and scores the guard's tagger. See docs/guard.md."""
