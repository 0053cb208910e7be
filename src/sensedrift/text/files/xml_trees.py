"""Parse XML as people have it. Nothing outside the file is ever opened."""

from html.entities import html5
from typing import Any

from lxml import etree
from lxml.etree import _Element as Element

from sensedrift.errors import InputError, first_line
from sensedrift.text.files.opening import File, open_binary

XML_ID = "{http://www.w3.org/XML/1998/namespace}id"


class _Nothing(etree.Resolver):
    """Without `collect_ids`, some releases of libxml2 ask for the DTD."""

    def resolve(self, url: str, public_id: str, context: Any) -> Any:
        return self.resolve_string("", context)


def parse_xml(file: File) -> Element:
    """The file's root, without namespaces, entities or comments. Ids may repeat."""
    parser = etree.XMLParser(
        resolve_entities=False, remove_comments=True, remove_pis=True, collect_ids=False
    )
    parser.resolvers.add(_Nothing())
    with open_binary(file) as binary:
        try:
            root = etree.fromstring(binary.read(), parser)
        except etree.XMLSyntaxError as error:
            raise InputError(f"{file} is not whole XML: {first_line(error)}.") from None
    dtd = root.getroottree().docinfo.internalDTD
    defined = {entity.name: entity.content for entity in dtd.iterentities()} if dtd else {}
    for entity in list(root.iter(etree.Entity)):
        if (text := defined.get(entity.name, html5.get(f"{entity.name};"))) is None:
            raise InputError(f"{file}: {entity.text} is defined outside it. Write it out.")
        entity.tail = text + (entity.tail or "")
    etree.strip_tags(root, etree.Entity)
    for element in root.iter(etree.Element):
        element.tag = element.tag.rpartition("}")[2]
    return root
