"""How pictures show communities: how many, and in which colours."""

from silencer.results.communities import Communities

#: The most that a picture shows.
MOST_COMMUNITIES = 60

# No red, which marks suspect edges.
_COLOURS = "3b75af e8a33d 4c9f70 8e6bbf 45b5c4 9c6b4e b5bd3c dd8ac0 2b4a7a 1f6f64 8fb4e3 6b7280"
PALETTE = [f"#{colour}" for colour in _COLOURS.split()]
UNPLACED = "#b4b9c2"
ALERT = "#d92632"


def colour(communities: Communities, rank: int) -> str:
    return PALETTE[rank % len(PALETTE)] if rank < len(communities) else UNPLACED
