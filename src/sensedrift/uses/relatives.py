"""What is clustered beside a compound: its constituents, or the members of their families."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter

from sensedrift.config.compounds import Compounds
from sensedrift.config.sources import Target
from sensedrift.spelling import bare, fold
from sensedrift.store.files import read_json, write_json
from sensedrift.text.dates import Periods
from sensedrift.text.language.text import Language
from sensedrift.text.records import Use
from sensedrift.uses.search import Search, run_searches


class Relatives(NamedTuple):
    """The words that are clustered beside one compound in one setting."""

    compound: Target
    setting: str
    words: list[Target]
    quota: dict[str, int]  # of each word's uses, by period

    @property
    def name(self) -> str:
        return f"{self.compound.name} ({self.setting})"


def write_relatives(relatives: Iterable[Relatives], folder: Path) -> None:
    plain = TypeAdapter(list[Relatives]).dump_python(list(relatives), exclude_defaults=True)
    write_json({"relatives": plain}, folder / "relatives.json")


def read_relatives(folder: Path) -> list[Relatives]:
    plain = read_json(folder / "relatives.json")["relatives"]
    return TypeAdapter(list[Relatives]).validate_python(plain)


def choose_relatives(
    compounds: list[Target], sizes: dict[str, dict[str, int]], nouns: list[Target], study: Compounds
) -> Iterator[Relatives]:
    """Choose each compound's relatives, and their quotas, in each setting.

    `sizes` has each compound's uses by period, and `nouns` the corpus's own compounds. The quotas
    shrink alike where a setting would exceed `max_items`, but the relatives can always have half.
    """
    taken = sum(sum(size.values()) for size in sizes.values())
    room = max(study.max_items // 2, study.max_items - taken)
    for setting in (name for name in study.settings if name != "compounds"):
        part, _, family = setting.partition("_")
        families = defaultdict(list)
        for noun in nouns:
            families[fold(getattr(noun, part))].append(noun)
        words: dict[str, list[Target]] = {}
        for compound in compounds:
            constituent = getattr(compound, part)
            sharing = families[fold(constituent or "")]
            members = [noun for noun in sharing if bare(noun.name) != bare(compound.name)]
            if family:
                words[compound.name] = members if len(members) >= study.family_min_members else []
            else:
                words[compound.name] = [Target(name=constituent)] if constituent else []
        each = 1 if family else study.constituent_uses
        wanted = each * sum(len(words[name]) * sum(size.values()) for name, size in sizes.items())
        scale = each * min(1, room / max(1, wanted))
        for compound in compounds:
            quota = {p: max(min(n, 1), int(scale * n)) for p, n in sizes[compound.name].items()}
            yield Relatives(compound, setting, words[compound.name], quota)


def relative_uses(
    wanted: list[Relatives], parts: list[Path], periods: Periods, language: Language, seed: int
) -> Iterator[list[Use]]:
    """Sample the uses of each group of relatives, leaving out those within its compound."""
    searches = [
        Search(word, relatives.quota, outside=relatives.compound)
        for relatives in wanted
        for word in relatives.words
    ]
    samples = run_searches(parts, searches, periods, language, seed=seed)
    for relatives in wanted:
        yield [use for _ in relatives.words for use in next(samples).uses]
