"""Change a value in a config file, and leave all its other bytes as the user wrote them."""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from sensedrift.config.loading import parsed
from sensedrift.errors import InputError


def with_value(text: str, key: str, value: object, path: Path) -> str:
    """Give the text in which a top-level key has this value. A list may gain or lose an item."""
    wanted = parsed(text) | {key: parsed(json.dumps(value, ensure_ascii=False))}
    with suppress(yaml.YAMLError):
        if parsed(edited := _edited(text, key, wanted[key])) == wanted:
            return edited
    raise InputError(
        f'{path}: "{key}" is written in a way that only you can change. Edit it there.'
    )


def _edited(text: str, key: str, items: Any) -> str:
    root: Any = yaml.compose(text, yaml.SafeLoader)
    newline = "\r\n" if "\r\n" in text else "\n"

    def spelled(item: Any) -> str:
        is_plain = (
            isinstance(item, str) and not root.flow_style and re.fullmatch(r"\w[\w .-]*", item)
        )
        return item if is_plain else json.dumps(item, ensure_ascii=False)

    def ended(lines: str) -> str:
        return lines + newline * (lines[-1] != "\n")

    whole = f"[{', '.join(map(spelled, items))}]" if isinstance(items, list) else spelled(items)
    if not (node := next((value for name, value in root.value if name.value == key), None)):
        if root.flow_style:
            at = root.start_mark.index + 1
            return f'{text[:at]}"{key}": {whole}, {text[at:]}'
        return f"{ended(text)}{key}: {whole}{newline}"
    former = parsed(text)[key]
    if not (isinstance(former, list) and former and items):
        start, end = node.start_mark.index, _end(node)
        if not isinstance(node, yaml.ScalarNode) and " #" in text[start:end]:
            return text  # It would lose a comment.
        return f"{text[:start]}{' ' * (start == end)}{whole}{text[end:]}"

    spans = [(item.start_mark.index, _end(item)) for item in node.value]
    at = next((n for n, item in enumerate(former) if items[n : n + 1] != [item]), None)
    start, end = spans[-1 if at is None else at]
    if not node.flow_style:
        line, next_line = text.rfind("\n", 0, start) + 1, text.find("\n", end) + 1 or len(text)
        if at is not None:
            return text[:line] + text[next_line:]
        added = text[line:start] + spelled(items[-1]) + newline
        return ended(text[:next_line]) + added + text[next_line:]
    if at is None and (remark := re.match(r" *(,?) *#.*\n", text[end:])):  # It stays with its word.
        indent = " " * (start - text.rfind("\n", 0, start) - 1)
        lines = f"{',' * (not remark[1])}{remark[0]}{indent}{spelled(items[-1])},{newline}"
        return text[:end] + lines + text[end + remark.end() :]
    if at is None:
        return f"{text[:end]}, {spelled(items[-1])}{text[end:]}"
    if comma := re.match(r"\s*, ?", text[end:]):
        return text[:start] + text[end + comma.end() :]
    return re.sub(r", *\Z", "", text[:start]) + text[end:]


def _end(node: Any) -> int:
    """Where its last character is. A block's own mark lies after any comments that follow it."""
    if isinstance(node, yaml.ScalarNode) or node.flow_style:
        return int(node.end_mark.index)
    return _end(node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1])
