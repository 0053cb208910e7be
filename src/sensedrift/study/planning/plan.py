"""A run with nothing left open, and how its work divides into jobs."""

from collections import defaultdict
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, Self, TypeVar, get_args

from pydantic import BaseModel

from sensedrift.audit.judgments import Judgment
from sensedrift.change.settings import Rule
from sensedrift.config.experiments import Experiment
from sensedrift.config.formats import FORMATS
from sensedrift.config.kinds.pretrained import Pretrained
from sensedrift.config.kinds.registry import Model
from sensedrift.config.kinds.sense_tuned import SenseTuned
from sensedrift.config.kinds.transformer import Transformer
from sensedrift.config.kinds.word2vec import Word2Vec
from sensedrift.config.kinds.word_space import TypeVectorModel
from sensedrift.config.schema import Config, Task
from sensedrift.config.sources import Planted, Source, Target, TextFile
from sensedrift.models.adapters import LOG_ODDS, LogOdds
from sensedrift.naming import digest, safe_name
from sensedrift.senses.corrections.labels import Act, Label
from sensedrift.store.code import module_digest
from sensedrift.store.files import read_json, write_json
from sensedrift.store.settings import Encoded, UserFile
from sensedrift.store.shards import ShardFilter, shard_of
from sensedrift.study.planning.given import Checkpoint, Hardware, Sampling, Searched, Text
from sensedrift.text.dates import Periods, period_pairs
from sensedrift.text.formats.entries import Contents
from sensedrift.text.gold.compositionality import Compositionality
from sensedrift.text.gold.records import Gold

K = TypeVar("K", bound=Model)

_GROUP_BYTES = 32 * 2**20  # Small files are ingested together, up to this size.


class SenseModel(BaseModel):
    """What a sense-tuned model needs beside its encoder."""

    adapter: Path | None = None  # unless this run trains it
    log_odds: LogOdds = LOG_ODDS
    guesses: bool = False  # whether its senses get definitions
    definer: Checkpoint | None = None  # for training, or for guessing
    gloss_reader: Checkpoint | None = None
    teacher: Checkpoint | None = None  # its encoder
    corpora: dict[str, list[Path]] = {}  # the files of NLTK's corpora, by name
    left_out: list[str] = []
    own_files: list[Path] = []

    @property
    def files(self) -> list[Path]:
        return [*chain.from_iterable(self.corpora.values()), *self.own_files]


class Reader(BaseModel):
    """The model that reads the vocabulary."""

    checkpoint: Checkpoint
    adapter: Path


class Plan(BaseModel):
    config: Config
    cache: Path | None  # where it is shared
    periods: Periods  # that have text
    timeline: list[str]  # the same with the gaps
    documents: dict[str, int]  # by period
    background_periods: Periods  # of the corpus for random words and pseudowords
    pairs: list[tuple[str, str, str]]  # of the pseudowords, where they are listed
    target_list: Path | None  # the file that listed the targets
    golds: list[Gold]
    rated: bool  # whether the data has ratings of pairs of uses
    compositionality: dict[str, Compositionality]  # by target
    files: dict[str, list[Path]]  # by source
    shared_files: dict[str, list[Path]] = {}  # those of them that every ingest job reads
    checksums: dict[str, str]  # by path
    sizes: dict[str, int]  # by path
    most_uses: int  # of one target
    checkpoints: dict[str, Checkpoint]  # by model
    sense_models: dict[str, SenseModel]  # by model
    reader: Reader | None  # where discovery goes by meaning
    tasks: dict[str, list[Task]]  # by model
    labels: dict[str, list[Label]]  # the user's, by target
    judgments: dict[str, list[Judgment]] = {}  # by target
    counter: str | None  # the model that reads every occurrence
    further_models: dict[str, Model]  # They are not scored.
    warnings: list[str]  # The first line of each is public, and any more are for the terminal.
    plugins: dict[str, str]  # the fingerprints of other packages' models and measures
    demo: bool = False
    auto_precision: bool = False  # whether the config left the precision to this machine

    def write(self, path: Path) -> None:
        write_json(self.model_dump(mode="json"), path)

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls.model_validate(read_json(path))

    @cached_property
    def digest(self) -> str:
        return digest(self.model_dump_json(exclude={"cache", "auto_precision"}))

    @property
    def public_warnings(self) -> list[str]:
        return [warning.partition("\n")[0] for warning in self.warnings]

    @property
    def compared(self) -> list[tuple[str, str]]:
        """The pairs of periods, or of groups."""
        return period_pairs(self.periods, bool(self.config.groups))

    @property
    def reference(self) -> str:
        """Which source the type vectors are made from."""
        return "reference" if self.config.reference else "data"

    @property
    def background(self) -> str | None:
        """Which source random words and pseudowords are drawn from."""
        return "corpus" if self.config.corpus else None if self.config.ready_made else "data"

    @property
    def all_checkpoints(self) -> dict[str, Checkpoint]:
        return self.checkpoints | ({"(discovery)": self.reader.checkpoint} if self.reader else {})

    @property
    def discovered(self) -> int:
        """How many words discovery adds, at most."""
        discovery = self.config.discovery
        return (discovery.count or 0) + len(discovery.words) if discovery else 0

    @property
    def random_shards(self) -> list[str]:
        wanted = self.background and self.config.random_count and len(self.periods) > 1
        return [f"random{number}" for number in range(self.config.compute.shards) if wanted]

    @property
    def pseudoword_shards(self) -> list[str]:
        if not (pseudowords := self.config.pseudowords):
            return []
        if pseudowords.pairs == "data":
            return list(self.shards)
        return [f"pseudo{number}" for number in range(self.config.compute.shards)]

    @property
    def relative_shards(self) -> list[str]:
        """The shards of the compounds' relatives, one for each of the targets' shards."""
        wanted = self.config.compounds and self.config.compounds.settings != ["compounds"]
        return [f"relatives{number}" for number in self.shards if wanted]

    @property
    def experiments(self) -> list[str]:
        """The experiments that the config lists or has settings for, in the report's order."""
        config = self.config
        implied = {
            "pseudowords": config.pseudowords,
            "thresholds": self.random_shards and config.second_condition in ("apd", "prt"),
            "layers": config.layers,
            "plots": config.plots,
            "ratings": self.rated and len(self.periods) > 1,
            "adaptation": self.adaptations,
            "compounds": config.compounds,
        }
        return [
            name for name in get_args(Experiment) if name in config.experiments or implied.get(name)
        ]

    @property
    def sense_tables(self) -> list[str]:
        """The tables that have rows for each word."""
        return [
            *("senses", "sense_names", "shares", "subsenses", "collocates"),
            *["metadata"] * bool(self.config.data.metadata),
            *["frequencies", "attestations"] * bool(self.counter),
            *["corrections"] * bool(self.config.senses),
            *["audit", "precision", "agreement"] * bool(self.judgments),
        ]

    @cached_property
    def annotators(self) -> list[str]:
        """Their names. Results know them only by their places here."""
        return list(dict.fromkeys(j.annotator for rows in self.judgments.values() for j in rows))

    @property
    def withholds(self) -> bool:
        """Whether verdicts can be withheld. SemEval is a benchmark, which needs them all."""
        return self.config.change.withhold and self.config.data.format != "semeval"

    @property
    def on_gpu(self) -> bool:
        return self.config.compute.device.startswith("cuda")

    @property
    def rule(self) -> Rule:
        config = self.config
        names = {"measure": config.measure, "verdict": config.verdict}
        return Rule.pick(config.change, model=config.primary_model, **names)

    def megabytes(self, files: list[Path]) -> float:
        return sum(self.sizes[str(file)] for file in files) / 2**20

    def user_files(self, paths: list[Path]) -> list[UserFile]:
        return [UserFile(path=path, checksum=self.checksums[str(path)]) for path in paths]

    def encoded(self, files: list[TextFile]) -> list[Encoded]:
        return [(self.user_files([file.path])[0], file.encoding) for file in files]

    def text(self, source: Source, paths: list[Path]) -> Text:
        return Text(
            key=source.key,
            source_keys=source.model_dump(mode="json"),
            files=self.user_files(paths),
            listed=self._contents(source).listed_in(paths),
            language=self.config.language_settings,
            reader=module_digest(f"text.formats.{source.format}"),
        )

    def _contents(self, source: Source) -> Contents:
        if (key := source.model_dump_json()) not in self._looked_at:
            self._looked_at[key] = Contents(source)
        return self._looked_at[key]

    @cached_property
    def _looked_at(self) -> dict[str, Contents]:
        return {}

    @property
    def ready_made(self) -> Text | None:
        return self.text(self.config.data, self.files["data"]) if self.config.ready_made else None

    def sampling(self, periods: Periods) -> Sampling:
        config = self.config
        return Sampling(periods=periods, language=config.language_settings, seed=config.seed)

    def share(self, number: str) -> ShardFilter:
        return ShardFilter(int(number), self.config.compute.shards)

    @property
    def hardware(self) -> Hardware:
        return Hardware(device=self.config.compute.device, precision=self.config.compute.precision)

    def source(self, key: str) -> Source:
        source: Source = getattr(self.config, key)
        return source

    @cached_property
    def file_groups(self) -> dict[str, list[list[Path]]]:
        """For each source, the files of each ingest job."""
        groups: dict[str, list[list[Path]]] = {}
        for key, files in self.files.items():
            kind, size = FORMATS[self.source(key).format], 0
            groups[key] = [[]]
            shared = self.shared_files.get(key, [])
            for file in (file for file in files if file not in shared):
                if size >= _GROUP_BYTES and not (kind.ready_made or kind.layout):
                    groups[key].append([])
                    size = 0
                groups[key][-1].append(file)
                size += self.sizes[str(file)]
            groups[key] = [group + shared for group in groups[key]]
        return groups

    @cached_property
    def targets(self) -> list[Target]:
        assert isinstance(self.config.targets, list)
        return sorted(self.config.targets, key=lambda target: target.name)

    @cached_property
    def shards(self) -> dict[str, list[Target | Planted]]:
        """The targets and planted words of each shard that has any, or may get discovered ones."""
        numbers = range(self.config.compute.shards if self.config.discovery else 0)
        shards: dict[str, list[Target | Planted]] = {str(number): [] for number in numbers}
        listed: list[Planted | Target] = [*self.config.planted, *self.targets]
        for name, word in sorted({word.name: word for word in listed}.items()):
            shards.setdefault(str(shard_of(name, self.config.compute.shards)), []).append(word)
        return dict(sorted(shards.items()))

    def searched(self, number: str) -> Searched:
        return self.searching(self.shards[number])

    def searching(self, words: list[Target | Planted]) -> Searched:
        """Say what is searched for, and where. A planted word has its host's uses."""
        config = self.config
        return Searched(
            searched={
                word.name: word.searched if isinstance(word, Target) else Target(name=word.host)
                for word in words
            },
            periods=self.periods,
            language=config.language_settings,
            ready_made=self.ready_made,
        )

    def labels_in(self, shard: str) -> dict[str, list[Label]]:
        """Give a shard's labels. Only the targets' own shards have any."""
        share = self.share(shard) if shard.isdecimal() else None
        return {word: rows for word, rows in self.labels.items() if share and share.has(word)}

    def excludes(self, shard: str) -> bool:
        """Whether a table excludes any of its uses."""
        labels = self.labels_in(shard).values()
        return any(label.act == Act.EXCLUDE for rows in labels for label in rows)

    @cached_property
    def models(self) -> dict[str, Model]:
        return self.config.models | self.further_models

    @cached_property
    def model_names(self) -> dict[str, str]:
        """The models' names, by the names of their folders."""
        return {safe_name(name): name for name in self.models}

    def model(self, folder: str) -> Model:
        return self.models[self.model_names[folder]]

    def model_of(self, folder: str, kind: type[K]) -> K:
        model = self.model(folder)
        assert isinstance(model, kind)
        return model

    def models_with(self, task: Task) -> list[str]:
        return [name for name, tasks in self.tasks.items() if task in tasks]

    def seed_of(self, folder: str) -> int:
        return self.config.seed_of(self.model(folder))

    def counted_by(self, folder: str) -> dict[str, Any]:
        """Give the wildcards of a model's co-occurrence counts."""
        model = self.model_of(folder, TypeVectorModel)
        words = {"top": model.vocabulary, "min": model.min_count}
        return {"level": model.level, "window": model.window} | words

    def type_vector_stage(self, folder: str) -> str:
        if isinstance(model := self.model(folder), Word2Vec):
            return "vector_file" if model.path else "word2vec"
        return "svd"

    def adapter_of(self, name: str) -> UserFile | None:
        """A model's adapter, if it has one before the run."""
        needs = self.sense_models.get(name)
        return self.user_files([needs.adapter])[0] if needs and needs.adapter else None

    def encoder_of(self, folder: str) -> str:
        """Name a model's pass. Transformers that differ only in their layers share one."""
        name, model = self.model_names[folder], self.model(folder)
        assert isinstance(model, Pretrained)
        trained = model.adapt if isinstance(model, Transformer) else model.name_of_kind
        variant: object = model.seed if isinstance(model, Transformer) and model.adapt else None
        if isinstance(model, SenseTuned):
            variant = name if model.train else model.adapter and self.checksums[str(model.adapter)]
        return f"{digest(self.checkpoints[name].revision, trained, variant)[:12]}-{model.view}"

    @cached_property
    def encoders(self) -> dict[str, list[str]]:
        """The names of the models that each pass serves."""
        encoders = defaultdict(list)
        for name in self.checkpoints:
            encoders[self.encoder_of(safe_name(name))].append(name)
        return encoders

    def encoder(self, key: str) -> tuple[Pretrained, Checkpoint]:
        name = self.encoders[key][0]
        return self.model_of(safe_name(name), Pretrained), self.checkpoints[name]

    @cached_property
    def adaptations(self) -> dict[str, str]:
        """The encoders of the models that are adapted to the corpus, by the models' names."""
        return {
            name: self.encoder_of(folder)
            for folder, name in self.model_names.items()
            if getattr(self.model(folder), "adapt", None) and name in self.config.main_models
        }
