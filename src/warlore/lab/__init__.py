"""Asks questions of any game's rules, and lays the answers out for reading."""
