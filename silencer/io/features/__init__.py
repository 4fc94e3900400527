"""Tables with a row of measurements for each node, read as a graph of nearest neighbours."""
