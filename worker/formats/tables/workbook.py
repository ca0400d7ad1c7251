"""The sheets of an Excel file, and the cells of each, where they stand in its XML."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce

from model.archives import Archive
from worker.formats.context import Context
from worker.formats.syntax.office import read_part
from worker.formats.syntax.xml_tree import Element, Xml

REFERENCE = re.compile(r"([A-Z]{1,3})([0-9]*)")


@dataclass(frozen=True)
class Cell:
    element: Element
    text: str
    string: Element | None  # what holds its text, unless it is a number or a formula
    shared: int | None  # the number of that among the shared strings


@dataclass(frozen=True)
class Sheet:
    name: str
    path: str
    xml: Xml
    rows: dict[int, tuple[Element, dict[int, Cell]]]  # by number; their cells by column, from 0


def column_number(letters: str) -> int:
    return reduce(lambda number, letter: 26 * number + ord(letter) - 64, letters, 0) - 1


def column_letters(number: int) -> str:
    return (column_letters(number // 26 - 1) if number >= 26 else "") + chr(65 + number % 26)


def runs_of(string: Element) -> list[tuple[Element | None, Element]]:
    """Each text of a string, with its style. Phonetic hints are none."""
    plain = [(None, child) for child in string.children if child.name == "t"]
    rich = [(run.child("rPr"), text) for run in string.find("r") for text in run.find("t")]
    return [*plain, *rich]


def text_of(xml: Xml, string: Element) -> str:
    return "".join(xml.text(text) for _, text in runs_of(string))


class Workbook:
    def __init__(self, archive: Archive, context: Context) -> None:
        self.archive, self.context = archive, context
        relations = read_part(archive, "xl/_rels/workbook.xml.rels", context).root.children
        self.paths = {
            relation.attributes.get("Id"): posixpath.normpath(
                posixpath.join("/xl", relation.attributes.get("Target", ""))
            )[1:]
            for relation in relations
        }
        self.strings_path = next(
            (p for p in self.paths.values() if "sharedstrings" in p.lower()), ""
        )
        self.strings_xml = (
            Xml("<sst/>", "") if not self.strings_path else self.read(self.strings_path)
        )
        self.strings = list(self.strings_xml.root.find("si"))
        self.texts = [text_of(self.strings_xml, string) for string in self.strings]

    def read(self, path: str) -> Xml:
        return read_part(self.archive, path, self.context)

    def sheets(self) -> Iterator[Sheet]:
        seen = set()
        for sheet in self.read("xl/workbook.xml").root.find("sheet"):
            relation = next((v for name, v in sheet.attributes.items() if name.endswith(":id")), "")
            if (path := self.paths.get(relation, "")) not in seen:
                seen.add(path)
                xml, rows, number = self.read(path), {}, 0
                for row in xml.root.find("row"):
                    stated = row.attributes.get("r", "")
                    number = int(stated) if stated.isdecimal() and len(stated) < 9 else number + 1
                    rows[number] = row, dict(self.cells(xml, row))
                yield Sheet(sheet.attributes.get("name", ""), path, xml, rows)

    def cells(self, xml: Xml, row: Element) -> Iterator[tuple[int, Cell]]:
        column = -1
        for cell in row.find("c"):
            reference = REFERENCE.fullmatch(cell.attributes.get("r", ""))
            column = column_number(reference[1]) if reference else column + 1
            value, kind = xml.text(cell.child("v")).strip(), cell.attributes.get("t")
            if formula := cell.child("f"):
                yield column, Cell(cell, value or f"={xml.text(formula)}", None, None)
            elif kind == "s" and value.isdecimal() and int(value[:9]) < len(self.strings):
                number = int(value[:9])
                yield column, Cell(cell, self.texts[number], self.strings[number], number)
            elif string := cell.child("is"):
                yield column, Cell(cell, text_of(xml, string), string, None)
            else:
                yield column, Cell(cell, value, None, None)

    def names_in_use(self, sheets: list[Sheet]) -> set[str]:
        """Texts that a formula, a list of choices or a table refers to. Changing one breaks it."""
        names = set()
        for sheet in sheets:
            for formula in sheet.xml.root.find("f", "formula", "formula1"):
                for quoted in re.findall('"([^"]*)"', sheet.xml.text(formula)):
                    names |= {quoted, *(quoted.split(",") if formula.name == "formula1" else [])}
        for path in self.archive.entries:
            if path.startswith("xl/tables/") and path.endswith(".xml"):
                names |= {
                    c.attributes.get("name", "") for c in self.read(path).root.find("tableColumn")
                }
        return {name.strip().casefold() for name in names}
