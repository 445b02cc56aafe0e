import csv
import io
import zipfile
from datetime import date

import openpyxl
import pytest

from warlore.engine.files import File
from warlore.engine.spreadsheet import (
    MAX_ROWS,
    Columns,
    has_header,
    is_date,
    number,
    read_listings,
    whole_number,
)
from warlore.errors import BadInput, TooBig

COLUMNS = Columns({"name": [], "count": ["no", "qty"]}, required=["name", "count"])
ROWS = [["My army"], [], ["NAME", "No."], ['Pike; "the Long", old', 4], ["", ""], ["Café", 2]]
READ = [(4, ('Pike; "the Long", old', "4")), (6, ("Café", "2"))]


def text(rows, separator="\t", encoding="utf-8", ending="\n"):
    out = io.StringIO()
    csv.writer(out, delimiter=separator, lineterminator=ending).writerows(rows)
    return File("list.txt", out.getvalue().encode(encoding))


def zipped(members, name="list.xlsx"):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for member, data in members.items():
            archive.writestr(member, data)
    return File(name, out.getvalue())


def xlsx(*sheets, **cells):
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for place, rows in enumerate(sheets, 1):
        sheet = book.create_sheet(f"Army {place}")
        for row in rows:
            sheet.append(row)
    for cell, value in cells.items():
        sheet[cell] = value
    book.save(out)
    return File("list.xlsx", out.getvalue())


def edited(file, member, change):
    with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    return zipped(members | {member: change(members[member])})


def ods(rows, after=""):
    """As LibreOffice writes it, with empty cells and rows repeated to the sheet's edge."""

    def cell(value):
        if isinstance(value, int):
            return f'<table:table-cell office:value-type="float" office:value="{value}"/>'
        said = value.replace("&", "&amp;")
        filled = f'<table:table-cell office:value-type="string"><text:p>{said}</text:p>'
        return f"{filled}</table:table-cell>" if value else "<table:table-cell/>"

    rest = '<table:table-cell table:number-columns-repeated="16000"/></table:table-row>'
    body = "".join(f"<table:table-row>{''.join(map(cell, row))}{rest}" for row in rows)
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    content = (
        f"<office:document-content {spaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="Sheet1">{body}{after}'
        f'<table:table-row table:number-rows-repeated="1048000">{rest}'
        "</table:table></office:spreadsheet></office:body></office:document-content>"
    )
    members = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest/>",
        "content.xml": content,
    }
    return zipped(members, "list.ods")


def read(file):
    (listing,) = read_listings(file, COLUMNS)
    return [(line.number, line.cells) for line in listing.lines]


@pytest.mark.parametrize(
    "file",
    [
        text(ROWS),
        text(ROWS, ",", "utf-8-sig", "\r\n"),
        text(ROWS, ";", "cp1252", "\r"),
        text(ROWS, "\t", "utf-16"),
        xlsx(ROWS),
        ods(ROWS),
    ],
    ids=["tsv", "csv", "semicolons", "utf-16", "xlsx", "ods"],
)
def test_every_format_gives_the_same_numbered_rows(file):
    assert read(file) == READ


def test_a_header_is_found_under_its_title_by_any_of_its_headings():
    (listing,) = read_listings(text([["My army"], ["", " Qty ", "Name"], ["", 3, "Pike"]]), COLUMNS)
    assert [line.cells for line in listing.above] == [("My army",)]
    assert listing.cell(listing.lines[0], "count") == "3"
    assert listing.cell(listing.lines[0], "weight") == ""


def test_a_stray_quotation_mark_swallows_no_rows():
    file = File("post", b'"So, he said\nName\tNo\n"Big\t1\n"Old" Guard\t2\n"Two\nlines"\t3\n')
    assert read(file) == [(3, ('"Big', "1")), (4, ('"Old" Guard', "2")), (5, ("Two lines", "3"))]


def test_rows_name_their_sheet_where_there_are_several():
    first, second = read_listings(xlsx(ROWS, [], ROWS), COLUMNS)
    assert [first.lines[0].place, second.lines[0].place] == [
        "sheet Army 1, row 4",
        "sheet Army 3, row 4",
    ]
    assert read_listings(xlsx(ROWS, []), COLUMNS)[0].lines[0].place == "row 4"


def test_a_date_cell_is_known_as_one():
    assert is_date(read(xlsx([["Name", "No"], ["Pike", date(2026, 2, 8)]]))[0][1][1])


@pytest.mark.parametrize(
    "cell", ["08-Feb", "Dec-36", "2/8/2026", "08.02.2026", "8. Feb", "2026-02-08 00:00:00"]
)
def test_dates_as_spreadsheets_write_them(cell):
    assert is_date(cell)


@pytest.mark.parametrize("cell", ["2-8", "12-36", "4", "Level 2", "Marines 2", "2 Marsh", ""])
def test_what_is_no_date(cell):
    assert not is_date(cell)


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        *[("4", 4), ("+4.0", 4), ("4,5", 4.5), ("−1", -1), ("1,200 pts", 1200), ("1.0E+01", 10)],
        *[("1.200", None), ("nan", None), ("2-8", None), ("", None), ("9" * 30, None)],
    ],
)
def test_numbers(cell, value):
    assert number(cell) == value
    assert whole_number(cell) == (None if cell == "4,5" else value)


def repeated(rows, columns, said):
    return (
        f'<table:table-row table:number-rows-repeated="{rows}"><table:table-cell '
        f'office:value-type="string" table:number-columns-repeated="{columns}">'
        f"<text:p>{said}</text:p></table:table-cell></table:table-row>"
    )


SHEET = "xl/worksheets/sheet1.xml"


def rows_of(file):
    return [line.cells for listing in read_listings(file, COLUMNS) for line in listing.lines]


def test_a_formula_that_failed_is_not_an_empty_cell():
    assert rows_of(xlsx([["Name", "No."], ["Pike", "#REF!"]])) == [("Pike", "#REF!")]
    failed = b' office:string-value="" calcext:value-type="error"><text:p>#'
    book = ods([["Name", "No."], ["Pike", "#REF!"]])
    book = edited(book, "content.xml", lambda xml: xml.replace(b"><text:p>#", failed))
    assert rows_of(book) == [("Pike", "#REF!")]


def test_a_hidden_sheet_is_not_read():
    book = xlsx([["Name", "No."], ["Old", 1]], [["Name", "No."], ["New", 2]])
    book = edited(
        book, "xl/workbook.xml", lambda xml: xml.replace(b'"visible" r:', b'"hidden" r:', 1)
    )
    assert rows_of(book) == [("New", "2")]


@pytest.mark.parametrize("save", [text, xlsx])
def test_asides_ruled_lines_and_unseen_marks_do_not_matter(save):
    rows = [["Name (ours)", "Nº"], ["---", ":-:"], ["Cafe\u0301", "4\u200b"]]
    assert rows_of(save(rows)) == [("Café", "4")]


@pytest.mark.parametrize(
    ("make", "error", "says"),
    [
        (lambda: File("a", b"x\n" * (MAX_ROWS + 1)), TooBig, "20,000 rows"),
        (lambda: File("a", b"x" * 50_000), TooBig, "row 1: a cell"),
        (lambda: zipped({"content.xml": b" " * 21_000_000}), TooBig, "unpack"),
        (lambda: xlsx(ROWS, XFD1048576=1), TooBig, "100 columns"),
        (lambda: ods(ROWS, repeated(1_000_000, 90, "x")), TooBig, "20,000 rows"),
        (lambda: ods(ROWS, repeated(9000, 90, "x" * 9000)), TooBig, "too much text"),
        (lambda: ods(ROWS, repeated(1, 1, '<text:s text:c="2000000000"/>')), TooBig, "too much"),
        (lambda: File("a", xlsx(ROWS).data[:900]), BadInput, "cut short"),
        (lambda: edited(xlsx(ROWS), SHEET, lambda xml: xml[:-40]), BadInput, "damaged"),
        (lambda: zipped({"content.xml": '<!DOCTYPE a [<!ENTITY b "c">]><a/>'}), BadInput, "entit"),
        (lambda: zipped({"word/document.xml": "<a/>"}), BadInput, "word processor"),
        (lambda: zipped({"photo.jpg": "x"}), BadInput, "not an xlsx"),
        (lambda: File("a.rtf", rb"{\rtf1 Name\tab No.}"), BadInput, "Save it as plain text"),
        (lambda: text([["Name", "No.", "", "Name", "No."]]), BadInput, "row 1: .* side by side"),
        (lambda: File("a.xls", b"\xd0\xcf\x11\xe0 old"), BadInput, "save this as xlsx"),
    ],
)
def test_refusals_name_the_file_and_the_cause(make, error, says):
    file = make()
    with pytest.raises(error, match=f"^{file.name}: .*{says}"):
        read_listings(file, COLUMNS)
    assert not has_header(file, COLUMNS)
