"""Recasting and checked sampling, which need both a method and a reader."""
