"""A miniature text-to-image model with a planted bias, on which steering can be measured."""
