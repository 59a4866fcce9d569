"""The prompt guard: which axes a prompt leaves open, and whether it shows a person at all."""
