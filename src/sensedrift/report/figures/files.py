"""A chart as a file, at its true size."""

import regex
import vl_convert

_LINK = regex.compile(r"</?a\b[^>]*>")
_SIZE = regex.compile(r'(?<=^\s*<svg [^>]*? (?:width|height)=")[\d.]+')
_DOTS = 384  # an inch
_POINTS = 72 / 96  # in a pixel. The converter takes one for the other.


def picture(svg: str, kind: str) -> bytes:
    """Convert it to `pdf` or `png`, or keep it as `svg`."""
    svg = _LINK.sub("", svg).strip()
    if kind == "png":
        return bytes(vl_convert.svg_to_png(svg, scale=_POINTS, ppi=_DOTS))
    if kind == "pdf":
        svg = _SIZE.sub(lambda size: f"{float(size[0]) * _POINTS:.2f}", svg, count=2)
        return bytes(vl_convert.svg_to_pdf(svg))
    return svg.encode()


def file_stem(owner: str, name: str) -> str:
    """Name a word's or a comparison's chart, so that no text can lead elsewhere."""
    plain = regex.sub(r"[^\w-]+", "_", f"{owner} {name}").strip("_")
    return str(plain.encode()[:200].decode(errors="ignore"))
