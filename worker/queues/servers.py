"""A server's keys in Redis, which hold its settings, its glossary and its memory."""

from model.wording import translatable

# Of settings and glossaries. Version 2 only adds fields, so version 1 is read as it is.
VERSION = 2
NO_ROOM = translatable("Fanyi's storage is full; ask its operator to make room.")
NEWER = translatable(
    "These settings were saved by a later release of Fanyi; ask its operator to upgrade."
)


def server_key(server: int) -> str:
    return f"fanyi:server:{server}"


def glossary_key(server: int) -> str:
    return f"fanyi:glossary:{server}"


def memory_keys(server: int) -> list[str]:
    return [f"fanyi:memory:{server}{part}" for part in ("", ":index", ":facts")]


def suggestions_key(server: int | str) -> str:
    return f"fanyi:suggestions:{server}"


def all_keys(server: int) -> list[str]:
    return [server_key(server), glossary_key(server), *memory_keys(server), suggestions_key(server)]
