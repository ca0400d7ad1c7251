"""Brings messages.po up to date with the source. A new sentence gets an empty translation.

python -m bot.locale.update
"""

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po, write_po

from bot.locale.catalogue import FOLDER

ROOT = FOLDER.parents[1]
# The functions that take an id, and its place among their arguments.
KEYWORDS = {
    **dict.fromkeys(["phrase", "translatable", "FanyiError", "ChannelError", "PostingError"], (1,)),
    **dict.fromkeys(["say", "tell", "refusal"], (2,)),
    "line_error": (3,),
    "counted": (1, 2),
}
# Only the operator reads these, in a terminal.
TERMINAL_ONLY = ["bot/service.py", "model/store/importing.py"]


def source_files() -> list[str]:
    paths = (
        path for package in ("bot", "model", "worker") for path in (ROOT / package).rglob("*.py")
    )
    return sorted({path.relative_to(ROOT).as_posix() for path in paths} - {*TERMINAL_ONLY})


def extract() -> Catalog:
    template = Catalog()
    for name in source_files():
        for _, message_id, *_ in extract_from_file("python", ROOT / name, KEYWORDS):
            template.add(message_id)
    return template


def main() -> None:
    path = FOLDER / "messages.po"
    with path.open("rb") as file:
        messages = read_po(file)
    messages.update(extract(), no_fuzzy_matching=True, update_creation_date=False)
    with path.open("wb") as file:
        write_po(file, messages, width=100, ignore_obsolete=True)


if __name__ == "__main__":
    main()
