"""Who should be in each picture: the mix, the cast and the words that ask for it."""
