"""The tuned solver for duels. It restates only the order of play.

A phase is solved on a grid. Each row is a hand of the casting player's (`hands`), each lane a
position of everything else (`lanes`), so that one rule applies to a long run of numbers at once
(`kernel`). Every chance comes from running the referee's own rules (`throws`). `phase` puts those
together, and `solution` chains the phases.
"""
