"""The steering mathematics, on plain tensors and small protocols."""
