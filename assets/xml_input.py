"""XML in, and its attributes as typed structs."""

from collections.abc import Mapping
from typing import Any, TypeVar
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import msgspec

from assets import limits
from render.scene import MultiplaneError

T = TypeVar("T")


def is_xml(data: bytes) -> bool:
    """Looks at the first character, since a suffix such as `.fnt` does not tell."""
    return data[:200].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<")


def parse_xml(data: bytes, *root_tags: str) -> Element:
    limits.check_limit(data.count(b"<"), limits.XML_ELEMENTS, "XML tags")
    if b"<!ENTITY" in data:
        raise MultiplaneError("XML that declares entities is not read")
    try:
        root = ElementTree.fromstring(data)
    except (ElementTree.ParseError, LookupError) as error:
        raise MultiplaneError(f"this is not valid XML: {error}") from None
    if root.tag not in root_tags:
        raise MultiplaneError(f"expected <{'> or <'.join(root_tags)}>, but it holds <{root.tag}>")
    return root


def typed(attributes: Mapping[str, Any], kind: type[T], tag: str) -> T:
    """Attributes, which are all text, as the struct that declares their types."""
    try:
        return msgspec.convert(attributes, kind, strict=False)
    except msgspec.ValidationError as error:
        raise MultiplaneError(f"<{tag}>: {str(error).replace('`$.', '`')}") from None
