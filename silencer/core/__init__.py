"""The types and small functions that every other part shares."""
