"""Word and Excel files, written and read back by python-docx and openpyxl."""

import io
import zipfile

import docx
import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, InlineFont, TextBlock
from openpyxl.chart import BarChart

from tests.support.files import EN, ZH, passages
from worker.formats.prose.docx import renumbered


def saved(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def rows_of(content):
    return [list(row) for row in openpyxl.load_workbook(io.BytesIO(content)).active.values]


def test_a_document_keeps_its_styles_tables_and_headers(job):
    document = docx.Document()
    document.add_heading(EN)
    paragraph = document.add_paragraph("I li")
    paragraph.add_run("ke ")
    paragraph.add_run("cats").bold = True
    paragraph.add_run(f".\t{EN}")
    document.add_table(1, 1).cell(0, 0).text = document.sections[0].header.paragraphs[0].text = EN
    assert f"I like <t0>cats</t0>.\n{EN}" in passages("a.docx", saved(document))
    result = docx.Document(io.BytesIO(job("a.docx", saved(document)).output))
    heading, paragraph = result.paragraphs
    assert (heading.text, heading.style.name, paragraph.text) == (
        ZH,
        "Heading 1",
        f"我喜欢猫。\t{ZH}",
    )
    assert [run.text for run in paragraph.runs if run.bold] == ["猫"]
    assert result.tables[0].cell(0, 0).text == result.sections[0].header.paragraphs[0].text == ZH


def test_a_workbook_changes_in_its_text_cells_alone(job):
    rich = CellRichText("I like ", TextBlock(InlineFont(b=True), "cats"))
    book = workbook([EN, 7, "=B1*2", "item_a"], ["Done", '=COUNTIF(A:A,"Done")', rich, f"- {EN}"])
    book.active.add_chart(BarChart())
    content = saved(book)
    output = job("a.xlsx", content).output
    assert rows_of(output) == [
        [ZH, 7, "=B1*2", "item_a"],
        ["Done", '=COUNTIF(A:A,"Done")', "我喜欢猫", f"- {ZH}"],
    ]
    before, after = (zipfile.ZipFile(io.BytesIO(own)) for own in (content, output))
    assert sum(before.read(name) != after.read(name) for name in before.namelist()) == 1


@pytest.mark.parametrize(
    ("rows", "options", "expected"),
    [
        ([["id", "a", "b"], [1, EN, EN]], {"columns": ["b"]}, [[1, EN, ZH]]),
        (
            [["id", "name", "name_zh", "n"], [1, "Hi", "嗨", 5], [2, EN, None, 6]],
            {},
            [[1, "Hi", "嗨", 5], [2, EN, ZH, 6]],
        ),
    ],
)
def test_a_workbooks_columns_are_chosen_as_a_tables(job, rows, options, expected):
    assert rows_of(job("a.xlsx", saved(workbook(*rows)), **options).output) == [rows[0], *expected]


def test_a_kept_paragraphs_link_gets_its_new_number():
    kept = '<w:hyperlink r:id="rId10"/><w:hyperlink r:id="rId9"/>'
    assert renumbered(kept, 'r:id="rId10" r:id="rId11"') == kept.replace("10", "11").replace(
        "9", "10"
    )


def test_both_are_updated(job):
    old = saved(workbook(["id", "text"], [1, "嗨"]))
    output = job("a.xlsx", saved(workbook(["id", "text"], [2, EN], [1, "Hi"])), old=old).output
    assert rows_of(output)[1:] == [[2, ZH], [1, "嗨"]]

    def document(*texts):
        made = docx.Document()
        for text in texts:
            made.add_paragraph(text)
        return saved(made)

    output = job("a.docx", document(EN, "Hi"), old=document("嗨"), old_source=document("Hi")).output
    assert [paragraph.text for paragraph in docx.Document(io.BytesIO(output)).paragraphs] == [
        ZH,
        "嗨",
    ]
