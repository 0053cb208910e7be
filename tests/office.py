"""Small Word documents and PDFs for the tests."""

import zlib
from io import BytesIO

import docx
from docx.oxml import parse_xml

NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)
SCAN = None  # a page that is only a picture


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def word_file(*paragraphs, head="A running head"):
    """Each paragraph is plain text, or else the XML within one."""
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = head
    for content in paragraphs:
        inner = content if content.startswith("<") else run(content)
        document.element.body.insert(-1, parse_xml(f"<w:p {NAMESPACES}>{inner}</w:p>"))
    document.save(packed := BytesIO())
    return packed.getvalue()


def pdf_file(*pages):
    """Each page is a text with its line breaks, or a `SCAN`."""

    def stream(content, keys=b""):
        packed = zlib.compress(content)
        return b"<<%s/Filter/FlateDecode/Length %d>>stream\n%s\nendstream" % (
            *(keys, len(packed), packed),
        )

    kids = b" ".join(b"%d 0 R" % (5 + 2 * n) for n in range(len(pages)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Count %d/Kids[%s]>>" % (len(pages), kids),
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
        stream(
            b"\x80", b"/Subtype/Image/Width 1/Height 1/ColorSpace/DeviceGray/BitsPerComponent 8"
        ),
    ]
    for page in pages:
        lines = "".join(f"({line}) Tj T* " for line in (page or "").split("\n"))
        content = f"BT /F 11 Tf 14 TL 50 780 Td {lines}ET" if page else "500 0 0 700 0 0 cm /I Do"
        objects += [
            b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents %d 0 R" % (len(objects) + 2)
            + b"/Resources<</Font<</F 3 0 R>>/XObject<</I 4 0 R>>>>>>",
            stream(content.encode("cp1252")),
        ]
    body, places = bytearray(b"%PDF-1.4\n"), []
    for number, content in enumerate(objects, 1):
        places.append(b"%010d 00000 n \n" % len(body))
        body += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    size = len(objects) + 1
    index = b"xref\n0 %d\n0000000000 65535 f \n%s" % (size, b"".join(places))
    end = b"trailer<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF" % (size, len(body))
    return bytes(body + index + end)
