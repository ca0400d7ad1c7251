"""A server's keys in Redis, which hold its settings and its glossary."""

from model.wording import translatable

# Of settings and glossaries. Version 2 only adds fields, so version 1 is read as it is.
VERSION = 2
NO_ROOM = translatable("Fanyi's storage is full; ask its operator to make room.")


def server_key(server: int) -> str:
    return f"fanyi:server:{server}"


def glossary_key(server: int) -> str:
    return f"fanyi:glossary:{server}"
