"""Finds which side of a number is meant: "under 7 days", 7天以上."""

import regex

from model.language import Language

# With a negation, the other side is meant: "no more than 5" is on the side of "less than 5".
BOUNDS = {
    Language.ENGLISH: regex.compile(
        r"(?i)(?:(?P<negation>(?:\bno|not|n't|never) (?:\w+ )?)"
        r"|(?<!(?:not|n't|never) [^,.]{0,40}))\b"  # further off, it may negate something else
        r"(?:(?P<below>(?:less|fewer|lower|smaller|shorter|younger) than|under|below|at most)"
        r"|(?:more|greater|higher|larger|longer|older) than|over|above|at least)"
        r" (?:level )?\p{Sc}?(?P<digits>[0-9]+)"
    ),
    Language.CHINESE: regex.compile(
        r"(?P<negation>[不未没](?![到足])[得能会应可要许有]?|无法)?"
        r"(?:(?P<below>[少低小]于|[最至]多|不[到足])|[多高大]于|[最至]少|超过|满)"
        r"\p{Han}{0,3}?(?P<digits>[0-9]+)"
        r"|(?P<digits>[0-9]+)[\p{Han}%]{0,3}?(?:以上|(?P<below>以[下内]))"
    ),
}


def find_bounds(text: str, language: Language) -> set[tuple[str, bool]]:
    """Each bound's digits, and whether what lies below them is meant."""
    return {
        (match["digits"], bool(match["below"]) != bool(match["negation"]))
        for match in BOUNDS[language].finditer(text)
    }


def reverses_bound(source: str, output: str, into: Language) -> bool:
    meant, written = find_bounds(source, into.other), find_bounds(output, into)
    return any((digits, not below) in written - meant for digits, below in meant - written)
