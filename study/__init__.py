"""Experiments run on ComfyUI servers."""
