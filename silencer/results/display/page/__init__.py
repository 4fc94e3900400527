"""The HTML page on one graph."""
