"""The text layer of a PDF, a page at a time."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from sensedrift.errors import InputError, first_line
from sensedrift.text.files.opening import File, open_binary

PAGES, SCANNED = "pages of PDFs read", "scanned pages without a text layer"

_STAMP = 40  # characters, as in "Digitized by …"
_CUT = re.compile(r"[\x02\ufffe]\s*")  # PDFium's mark for a hyphen at a line's end


def pdf_lines(file: File, counts: Counter[str]) -> Iterator[str]:
    """The lines, with a form feed after each page. It `counts` the `PAGES` and the `SCANNED`."""
    import pypdfium2 as pdfium

    with open_binary(file) as binary:
        is_plain = isinstance(file, Path) and file.suffix.lower() == ".pdf"
        try:
            with closing(pdfium.PdfDocument(file if is_plain else binary.read())) as document:
                for page in document:
                    text = page.get_textpage().get_text_range()
                    pictures = page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])
                    counts[SCANNED] += len(text.strip()) < _STAMP and any(pictures)
                    counts[PAGES] += 1
                    page.close()
                    yield from (f"{line}\n" for line in _CUT.sub("-\n", text).splitlines())
                    yield "\f\n"
        except pdfium.PdfiumError as error:
            raise InputError(
                f"{file} is damaged, has a password, or is no PDF: {first_line(error)}"
            ) from None
