"""Tells the text in a file of keys and values from its ids, enum values, paths and commands."""

from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase

import regex

from model.text.english.words import ENGLISH_GRAMMAR
from model.text.script import HAN, LETTER
from worker.formats.entries import Entry, Key
from worker.queues.bulk.options import Options

ID_KEYS = ("id", "key", "uid", "uuid", "identifier", "slug")
CODE_KEYS = frozenset(
    "id key uid uuid identifier slug command cmd script function condition predicate expression "
    "formula regex pattern selector query class permission path url href src file license font "
    "author version nbt css".split()
)
ENUM_KEYS = frozenset(
    "type kind mode color colour rarity icon image texture model sound material category tag style "
    "variant action event trigger target format align shape slot theme locale lang parent item "
    "block entity effect particle gamemode op operation method".split()
)
TEXT_KEYS = frozenset(
    "name title subtitle text description desc label message msg lore tooltip hint caption summary "
    "content placeholder prompt dialogue line question answer one other zero few many".split()
)
METADATA = ("@", "$schema")  # Flutter's "@key" and "@@locale"
CODE_SHAPE = regex.compile(
    r"#?[\w$@~.-]*+(?<!\.)(?:[:/\\][\w$@~*.-]++)++/?|[\w-]++(?:\.[\w-]++)++|[a-z]{2}[-_][A-Z]{2}"
    r"|[:#][\w-]++|\w*[^\W_]_[^\W_]\w*+|[a-z]++[A-Z]\w*+|true|false|null|\w++://\S++",
    regex.ASCII,
)
DATE_PATTERN = regex.compile(r"(?=.*(?:yy|YY|HH|MM|mm))(?:([dDMyYHhmsSaEZ])\1*+\W*+){2,}+")
WORDS_SHAPE = regex.compile(r"[A-Z][a-z]++(?:/[A-Z][a-z]++)++|and/or")
COMMAND = regex.compile(
    r"/?[a-z_:-]++(?: \S++)*? @[aeprs](?![\w])|/[a-z_:-]++(?: [^\sA-Z-]\S*+)*+(?<![.!?])$"
)
SENTENCE = regex.compile(r"\p{Lu}\p{Ll}*+\S*+ .*|.*[.!?]")
ENUM = regex.compile(r"[a-z][a-z0-9-]*+|[A-Z][A-Z0-9_]++")


@dataclass(frozen=True)
class Value:
    path: Key
    text: str
    line: int
    is_string: bool = True


def key_word(path: Key) -> str:
    """The last word of the nearest key. A dotted key is a locale file's, and says nothing."""
    key = next((part for part in reversed(path) if isinstance(part, str)), "")
    words = regex.findall("[A-Z]?[a-z]+|[A-Z]+", key) if "." not in key else []
    word = words[-1].lower() if words else ""
    return word if word in ("class", "css") else word.removesuffix("s")


def owner_of(path: Key) -> Key:
    """The object that the value is in, through any lists."""
    while path and isinstance(path[-1], int):
        path = path[:-1]
    return path[:-1]


def matches(path: Key, patterns: tuple[str, ...]) -> bool:
    """A pattern is held against every run of the path's keys, joined by dots."""
    spellings = {tuple(map(str, path)), tuple(part for part in path if isinstance(part, str))}
    runs = {
        ".".join(parts[start:end])
        for parts in (spellings if patterns else ())
        for start in range(len(parts))
        for end in range(start + 1, len(parts) + 1)
    }
    return any(fnmatchcase(run, pattern) for run in runs for pattern in patterns)


def is_left_out(path: Key, options: Options) -> bool | None:
    """By the key options. None if they don't say."""
    if matches(path, options.skip_keys):
        return True
    return not matches(path, options.keys) if options.keys else None


def is_marked_enum(value: Value) -> bool:
    word = key_word(value.path)
    is_label = value.text.lower().removesuffix("s") == word  # "type": "type"
    return word in ENUM_KEYS | CODE_KEYS and not is_label and bool(ENUM.fullmatch(value.text))


def is_data(value: Value, in_record: bool) -> bool:
    """A record describes a thing, as a locale file's group of strings does not."""
    text, word = value.text.strip(), key_word(value.path)
    if DATE_PATTERN.fullmatch(text) or (
        CODE_SHAPE.fullmatch(text) and not WORDS_SHAPE.fullmatch(text)
    ):
        return True
    if COMMAND.match(text) and (" @" in text or not ENGLISH_GRAMMAR & set(text.split())):
        return True
    if word in CODE_KEYS and in_record:
        return word != "condition" or not SENTENCE.fullmatch(text)
    if HAN.search(text):
        return False
    if word in CODE_KEYS:
        return (
            text[:1].islower() and text.lower() != word and text.split()[0] not in ENGLISH_GRAMMAR
        )
    if word in ENUM_KEYS and in_record:
        return " " not in text and not text.endswith(tuple(".!?:"))
    is_name = word in TEXT_KEYS and "-" not in text
    return is_marked_enum(value) or (in_record and not is_name and bool(ENUM.fullmatch(text)))


def entries_of(values: list[Value], options: Options) -> Iterator[Entry | None]:
    """One for each value; None for one that is no string, or has no letter."""
    records = {owner_of(v.path) for v in values if not v.is_string or is_marked_enum(v)}
    ids = {v.path[:-1]: v.text for v in values if v.path and str(v.path[-1]).lower() in ID_KEYS}
    for value in values:
        if not value.is_string or not LETTER.search(value.text):
            yield None
            continue
        path, owner = value.path, owner_of(value.path)
        if (data := is_left_out(path, options)) is None:
            in_list = bool(owner) and isinstance(owner[-1], int)
            is_metadata = any(str(part).startswith(METADATA) for part in path)
            data = is_metadata or is_data(value, in_list or owner in records)
        # An item of a list is known by its id, if it has one, wherever it moves to.
        key = tuple(
            ids.get(path[: depth + 1], part) if isinstance(part, int) else part
            for depth, part in enumerate(path)
        )
        yield Entry(key or ("",), value.text, value.line, is_data=data)


def flat_entry(key: str, text: str, line: int, options: Options) -> Entry:
    """In a file that is all strings, a key's wording says nothing of its value."""
    if (data := is_left_out((key,), options)) is None:
        data = is_data(Value((), text, line), in_record=False)
    return Entry((key,), text, line, is_data=data)
