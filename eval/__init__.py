"""Reading pictures, and summing up what was read."""
