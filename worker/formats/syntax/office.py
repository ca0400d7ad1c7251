"""The XML parts of a Word or Excel file."""

from model.archives import Archive
from model.errors import FanyiError
from model.files import decode_text
from worker.formats.context import Context
from worker.formats.syntax.xml_tree import Xml


def read_part(archive: Archive, path: str, context: Context) -> Xml:
    name = f"{context.name}/{path}"
    if path not in archive.entries:
        raise FanyiError("{name} is missing.", name=name)
    return Xml(decode_text(archive.read(path), name), name, context.options.max_nesting)
