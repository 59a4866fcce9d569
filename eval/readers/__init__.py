"""The readers. Each has an `about`, and turns one picture into one `Reading`."""
