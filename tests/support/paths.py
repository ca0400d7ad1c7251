from pathlib import Path

ROOT = Path(__file__).parents[2]
FIXTURES, SUPPORT = ROOT / "tests" / "fixtures", ROOT / "tests" / "support"
