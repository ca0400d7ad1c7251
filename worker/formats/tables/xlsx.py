""".xlsx: text cells are translated where they stand, or the blanks of a target column are filled.

openpyxl would drop charts and pictures on saving, so the XML is edited in place.
"""

from collections import Counter, defaultdict

from model.archives import Archive
from model.errors import FanyiError
from model.text.script import LETTER
from worker.formats.context import Context
from worker.formats.entries import Entry
from worker.formats.locales.ui_strings import translate_string
from worker.formats.locales.values import Value, is_data
from worker.formats.syntax.shield import STAND_IN, Shield
from worker.formats.syntax.xml_tree import Edit, Element, Xml, escape, with_attribute
from worker.formats.tables import columns
from worker.formats.tables.columns import KEY_NAMES, MAX_COLUMNS, TableShape
from worker.formats.tables.rows import Row
from worker.formats.tables.workbook import Cell, Sheet, Workbook, column_letters, runs_of


def rewrite(archive: Archive, context: Context) -> dict[str, str]:
    book = Workbook(archive, context)
    sheets = list(book.sheets())
    writer, refusals = Writer(book, book.names_in_use(sheets), context), []
    for sheet in sheets:
        try:
            shape = shape_of(sheet, context)
        except FanyiError as error:  # a column that is named may be on another sheet
            refusals.append(error)
        else:
            writer.rewrite(sheet, shape)
    if refusals and len(refusals) == len(sheets):
        raise refusals[0]
    return writer.parts(sheets)


def shape_of(sheet: Sheet, context: Context) -> TableShape:
    """With no column named, those that have a target column; or else all but the ids."""
    rows = [
        Row(
            number,
            [
                cells[n].text if n in cells else ""
                for n in range(min(max(cells) + 1, MAX_COLUMNS + 1))
            ],
        )
        for number, (_, cells) in sheet.rows.items()
        if any(cell.text.strip() for cell in cells.values())
    ]
    if not any(not row.is_blank for row in rows):
        raise FanyiError("{name} has no text to translate.", name=context.name)
    first, has_header, body = columns.find_start([row for row in rows if not row.is_blank], context)
    names = first.cells if has_header else [""] * len(first.cells)
    chosen = [columns.column_named(n, first, has_header, context) for n in context.options.columns]
    filled = [n for n in range(len(names)) if columns.column_cells(body, n)]
    pairs = {
        n: columns.partner(names, n, context)
        for n in chosen or columns.source_columns(filled, names, body)
    }
    if chosen:
        return TableShape(first, has_header, pairs)
    return TableShape(first, has_header, {n: own for n, own in pairs.items() if own is not None})


class Writer:
    def __init__(self, book: Workbook, names_in_use: set[str], context: Context) -> None:
        self.book, self.names_in_use, self.context = book, names_in_use, context
        self.edits: dict[str, list[Edit]] = defaultdict(list)
        self.changed: dict[Element, tuple[Sheet, Cell, str]] = {}

    def rewrite(self, sheet: Sheet, shape: TableShape) -> None:
        names = map(columns.fold, shape.first.cells if shape.has_header else [])
        id_column = next((n for n, name in enumerate(names) if name in KEY_NAMES), None)
        for number, (_, cells) in sheet.rows.items():
            is_body = number >= shape.first.line + shape.has_header
            row_id = cells[id_column].text if is_body and id_column in cells else ""
            for column, cell in cells.items():
                if not cell.string or not LETTER.search(cell.text):
                    continue
                if shape.columns and (column not in shape.columns or not is_body):
                    continue
                if (partner := shape.columns.get(column)) is not None:
                    self.fill(sheet, number, cell, partner, row_id)
                    continue
                is_fixed = cell.text.strip().casefold() in self.names_in_use or column == id_column
                data = is_fixed or is_data(Value((), cell.text, number), in_record=False)
                # Under a header, a row with no id is known only by its place.
                key = (sheet.name, row_id or number, column_letters(column))
                entry = Entry(key, cell.text, number, is_data=data, written=self.inner(sheet, cell))
                kept = self.context.entries.keep(entry)
                self.context.data_values += data and not kept
                if kept or not data:
                    new = kept.written if kept else self.translate(sheet, cell, number)
                    if new != entry.written:
                        self.changed[cell.element] = sheet, cell, new

    def fill(self, sheet: Sheet, number: int, source: Cell, column: int, row_id: str) -> None:
        row, cells = sheet.rows[number]
        target = cells.get(column)
        old = target.text if target and target.text.strip() else ""
        written = self.inner(sheet, target) if target and target.string else ""
        kept = self.context.entries.keep(
            Entry((row_id, source.text), source.text, number, old, written=written)
        )
        if (old and not kept) or (kept and kept.written in (written, "")):
            return
        new = kept.written if kept else self.translate(sheet, source, number)
        if target:
            self.changed[target.element] = sheet, target, new
            return
        at = next((cell.element.start for n, cell in cells.items() if n > column), row.inner_end)
        opening = f'<{row.prefix}c r="{column_letters(column)}{number}">'
        self.edits[sheet.path].append((at, at, inline_cell(opening, row.prefix, new)))

    def xml_of(self, sheet: Sheet, cell: Cell) -> Xml:
        return sheet.xml if cell.shared is None else self.book.strings_xml

    def inner(self, sheet: Sheet, cell: Cell) -> str:
        assert cell.string
        return self.xml_of(sheet, cell).inner(cell.string)

    def translate(self, sheet: Sheet, cell: Cell, line: int) -> str:
        """Returns the string's new XML. A run in another style than most goes as a pair of tags."""
        assert cell.string
        xml, x, shield = self.xml_of(sheet, cell), cell.string.prefix, Shield("")
        runs = [
            (xml.outer(style) if style else "", xml.text(text))
            for style, text in runs_of(cell.string)
        ]
        base = max(runs, key=lambda run: len(run[1]))[0]
        styles, source = dict[str, str](), ""
        for style, text in runs:
            opening, closing = ("", "") if style == base else shield.pair("", "")
            styles |= {opening: style, closing: base}
            source += opening + text + closing
        if (translation := translate_string(source, line, self.context)) == source:
            return xml.inner(cell.string)
        written, style = [], base
        for piece in filter(None, STAND_IN.split(translation) if shield.tags else [translation]):
            text = f'<{x}t xml:space="preserve">{escape(piece)}</{x}t>'
            if piece in shield.tags:
                style = styles[piece]
            else:
                written.append(f"<{x}r>{style}{text}</{x}r>" if shield.tags or base else text)
        return "".join(written)

    def parts(self, sheets: list[Sheet]) -> dict[str, str]:
        """A shared string is changed itself, if all of its cells change alike."""
        uses = Counter(
            cell.shared for s in sheets for _, cells in s.rows.values() for cell in cells.values()
        )
        alike = Counter((cell.shared, new) for _, cell, new in self.changed.values())
        shared: dict[Element, str] = {}
        for sheet, cell, new in self.changed.values():
            element = cell.element
            if (
                cell.string
                and cell.shared is not None
                and alike[cell.shared, new] == uses[cell.shared]
            ):
                shared[cell.string] = new
            else:
                written = inline_cell(sheet.xml.tags(element)[0], element.prefix, new)
                self.edits[sheet.path].append((element.start, element.end, written))
        parts = {s.path: s.xml.edited(self.edits[s.path]) for s in sheets if self.edits[s.path]}
        xml = self.book.strings_xml
        edits = [(s.start, s.end, new.join(xml.tags(s))) for s, new in shared.items()]
        return parts | {self.book.strings_path: xml.edited(edits)}


def inline_cell(opening: str, prefix: str, string: str) -> str:
    return (
        f"{with_attribute(opening, 't', 'inlineStr')}<{prefix}is>{string}</{prefix}is></{prefix}c>"
    )
