"""Keeps minors out of sexual and nude prompts. No setting turns this off.

`sexual_words`, `words` and `age_words` have the lists, and `patterns` compiles them. `ages` reads a
text with them, and `rules` says what is refused.
"""
