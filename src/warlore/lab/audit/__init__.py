"""Searches a game's rules for what is broken."""

from warlore.lab.audit.report import audit

__all__ = ["audit"]
