"""Node attributes: from a table, a matrix or the graph itself to `Graph.attributes`."""
