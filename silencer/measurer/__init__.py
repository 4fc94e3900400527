"""The noise measurer: each edge's probability of being false."""
