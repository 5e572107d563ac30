"""Terms, and finding them in text."""

from vetner.lexicon.terms import Lexicon, Term, read_terms, write_terms

__all__ = ["Lexicon", "Term", "read_terms", "write_terms"]
