from fractions import Fraction

import pytest

from warlore.dice import fraction_text, odds

D6 = odds("d6")


def test_operators_treat_their_sides_as_separate_rolls():
    assert D6 + D6 == odds("2d6") == 2 @ D6
    assert odds("10 - d6 * 2") == 10 - D6 * 2
    assert odds("(d6)d6") == D6 @ D6
    assert (-D6 / 2).mean() == Fraction(-7, 4)
    assert (D6 > D6).chance(True) == Fraction(15, 36)


def test_statistics():
    two = odds("2d6")
    assert (two.mean(), two.variance()) == (7, Fraction(35, 6))
    assert two.deviation() == pytest.approx(2.4152, abs=1e-4)
    assert [two.quantile(share) for share in (0, 0.5, 1)] == [2, 7, 12]
    assert odds("d10").quantile(0.1) == 1
    assert (two.at_least(10), two.at_most(3)) == (Fraction(1, 6), Fraction(1, 12))


def test_a_distribution_is_not_mistaken_for_a_truth():
    with pytest.raises(TypeError):
        bool(D6 > 3)


def test_a_notebook_shows_a_table():
    assert D6._repr_html_().count("16.67%") == 6


def test_fractions_print_at_any_length():
    assert fraction_text(Fraction(1, 10**5000)) == "1/1" + "0" * 5000
