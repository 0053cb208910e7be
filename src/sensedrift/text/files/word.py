"""The running text of a Word document, with its tracked changes accepted."""

import gc
import zipfile
from io import BytesIO

from lxml import etree

from sensedrift.errors import InputError
from sensedrift.text.files.opening import File, open_binary, refuse_bomb

MOST_BYTES = 300 * 2**20  # unpacked, with its pictures

_MARKS = {"p": "\n\n", "br": "\n", "cr": "\n", "tab": " ", "ptab": " ", "noBreakHyphen": "-"}
_READ = ("t", *_MARKS)
# A text box is stored twice, and so is moved text. Ruby text is a reading aid.
_DOUBLES = ("{*}Fallback", "{*}moveFrom", "{*}rt")


def word_lines(file: File) -> list[str]:
    """The body's lines, with a blank one after each paragraph. Notes and heads are left out."""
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
    pieces = []
    for event, element in etree.iterwalk(body, ("start", "end"), tag=[f"{{*}}{n}" for n in _READ]):
        name = element.tag.rpartition("}")[2]
        if event == "start" or name == "p":  # A text box's paragraphs lie within another.
            pieces.append(_MARKS.get(name) or element.text or "")
    body.clear()  # The document refers to itself, so its memory would be freed late.
    if len(content.getbuffer()) > 2**20:
        gc.collect()
    return "".join(pieces).replace("\n\n\n\n", "\n\n").splitlines(keepends=True)
