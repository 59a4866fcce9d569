"""Published rivals, each with its own settings as the defaults."""
