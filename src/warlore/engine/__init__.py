"""A rule is written once, and run four ways. Knows no game."""
