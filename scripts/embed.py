"""Pass a shard's uses through a transformer."""

from sensedrift.naming import spoken
from sensedrift.store.folders import Files, Folder
from sensedrift.store.store import Store
from sensedrift.study.planning.plan import Plan
from sensedrift.study.steps.embed import Embedding, embed
from sensedrift.study.word import Word

settings = Embedding.of


def title(plan: Plan, encoder: str, shard: str) -> str:
    return f"Reading the uses with {', '.join(map(spoken, plan.encoders[encoder]))}"


def main(store: Store, given: Embedding, words: list[Word], trained: Folder | None) -> Files:
    return embed(store, words, given, trained)
