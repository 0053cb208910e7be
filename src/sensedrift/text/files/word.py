"""The running text of a Word document, with its tracked changes accepted."""

import gc
import zipfile
from io import BytesIO

from lxml import etree

from sensedrift.errors import InputError
from sensedrift.text.files.opening import File, open_binary, refuse_bomb

MOST_BYTES = 300 * 2**20  # unpacked, with its pictures

_MARKS = {"p": "\n\n", "br": " ", "cr": " ", "tab": " ", "ptab": " ", "noBreakHyphen": "-"}
_READ = ("t", *_MARKS)
# A text box is stored twice, and so is moved text. Ruby text is a reading aid.
_DOUBLES = ("{*}Fallback", "{*}moveFrom", "{*}rt")
_UNREAD = (  # hidden text, and the typed number of a note
    './/w:r[w:rPr/w:vanish[not(@w:val="0" or @w:val="false")]]'
    ' | .//w:r[w:rPr/w:vertAlign/@w:val="superscript" and not(translate(w:t, "0123456789", ""))]'
)


def word_lines(file: File) -> list[str]:
    """The body's paragraphs, with blank lines between. Notes and heads are left out."""
    import docx

    with open_binary(file) as binary:
        content = BytesIO(binary.read(MOST_BYTES))
    try:
        refuse_bomb(file, zipfile.ZipFile(content), MOST_BYTES)
        body = docx.Document(content).element.body
    except (zipfile.BadZipFile, etree.LxmlError, KeyError, ValueError, AttributeError):
        raise InputError(
            f"{file} is damaged, has a password, or is no ordinary Word document. Open it in Word, "
            'and save it as "Word Document (.docx)".'
        ) from None
    etree.strip_elements(body, *_DOUBLES, with_tail=False)
    for run in body.xpath(_UNREAD):
        run.getparent().remove(run)
    pieces = []
    for event, element in etree.iterwalk(body, ("start", "end"), tag=[f"{{*}}{n}" for n in _READ]):
        name = element.tag.rpartition("}")[2]
        if event == "start" or name == "p":  # A text box's paragraphs lie within another.
            pieces.append(_MARKS.get(name) or element.text or "")
    body.clear()  # The document refers to itself, so its memory would be freed late.
    if len(content.getbuffer()) > 2**20:
        gc.collect()
    return "".join(pieces).replace("\n\n\n\n", "\n\n").splitlines(keepends=True)
