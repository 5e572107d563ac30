"""Training a tagger and writing its model folder. Needs the `train` extra."""
