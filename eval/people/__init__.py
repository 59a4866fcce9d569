"""Finding the people in a picture."""
