"""RICE and RIIDL, the plug-ins of the dual-space paper, as docs/dual-space.md reconstructs them."""
