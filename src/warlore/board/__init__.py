"""Maps and tabletops, and drawing them. Knows no game."""
