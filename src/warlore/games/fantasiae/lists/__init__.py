"""Army lists: reading them, checking them, and the four that were printed."""
