"""Reading a table of cells as edges, or as known classes."""
