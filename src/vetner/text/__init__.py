"""Folding text, and splitting it into the pieces that a network reads."""
