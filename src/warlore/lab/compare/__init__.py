"""Rule sets side by side."""

from warlore.lab.compare.report import compare
from warlore.lab.compare.sets import rule_sets

__all__ = ["compare", "rule_sets"]
