"""The tables of Jenkins et al. (2025), from a joint clustering for each model and setting."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import spearmanr

from sensedrift.change.measures import jsd
from sensedrift.errors import InputError
from sensedrift.evaluation import human
from sensedrift.evaluation.bootstrap import Row
from sensedrift.evaluation.sense_task import joint_agreement
from sensedrift.store.files import read_header
from sensedrift.store.frames import read_frame, typed
from sensedrift.text.gold.compositionality import Compositionality
from sensedrift.text.records import Use
from sensedrift.uses.relatives import Relatives

METRICS = ["pair_accuracy", "v_measure", "v_measure_one_sense"]
INTERNAL = ["prt", "apd", "jsd"]
EXTERNAL = ["mu_c", "abs_delta_l", "jsd_anno", "compositionality"]
NO_RELATIVES = "no relatives were found, other than targets"
_CELL = ["model", "setting"]
_CHOICE = ["criterion", *_CELL, "k", "best"]


@dataclass
class CompoundStudy:
    """The tables about compounds. Change is measured from the first period to the last."""

    uses: dict[str, pd.DataFrame]  # by compound
    sense_files: dict[tuple[str, str], Path]  # by model and setting
    scores: pd.DataFrame
    periods: list[str]
    compositionality: dict[str, Compositionality]
    relatives: pd.DataFrame  # from `relatives_table`

    @cached_property
    def grid(self) -> pd.DataFrame:
        """A row for each model, setting and k, and for two trivial answers."""
        rows: list[Row] = []
        for (model, setting), file in self.sense_files.items():
            header, senses = read_header(file), self._senses(model, setting)
            if setting != "compounds" and not header["relatives"]:  # It would repeat `compounds`.
                rows.append({"model": model, "setting": setting, "note": NO_RELATIVES})
                continue
            for k, silhouette in header["silhouettes"].items():
                names = {"model": model, "setting": setting, "k": int(k), "items": header["items"]}
                labels = {target: columns[k] for target, columns in senses.items()}
                rows.append(names | self._agreement(labels) | {"silhouette": silhouette})
        for name, answer in ("one_sense", np.zeros), ("all_apart", np.arange):
            labels = {target: answer(len(uses), dtype=int) for target, uses in self.uses.items()}
            if agreement := self._agreement(labels):
                rows.append({"model": "baseline", "setting": name} | agreement)
        types = dict.fromkeys(_CELL, "str") | dict.fromkeys(["k", "items"], "Int64")
        types |= dict.fromkeys([*METRICS, "silhouette"], "float64") | {"note": "str"}
        return typed(rows, types)

    @cached_property
    def clustered(self) -> list[str]:
        """The compounds of which any model clustered a use."""
        tables = (read_frame(file).dropna() for file in self.sense_files.values())
        return sorted({target for table in tables for target in table["target"]})

    @cached_property
    def choices(self) -> pd.DataFrame:
        """Each model and setting at its best k by each criterion. `best` marks the best of all."""
        grid = self.grid.dropna(subset="k")
        criteria = [name for name in METRICS[:2] if grid[name].notna().any()] or ["silhouette"]
        if grid.empty:
            raise InputError(
                'compounds.settings: no compound has relatives in these. Add "compounds".'
            )
        chosen = []
        for criterion in criteria:
            rows = grid.dropna(subset=criterion)
            rows = rows.loc[rows.groupby(_CELL, sort=False)[criterion].idxmax()]
            best = (rows.index == rows[criterion].idxmax()).astype(int)
            chosen.append(rows.assign(criterion=criterion, value=rows[criterion], best=best))
        return pd.concat(chosen, ignore_index=True)

    def summary(self) -> pd.DataFrame:
        """The range and mean at the best k: of each model over the settings, and the reverse."""
        tables = [
            self.choices.groupby(["criterion", by], sort=False)["value"]
            .agg(["min", "max", "mean"])
            .rename_axis(["metric", "name"])
            .reset_index()
            .assign(by=by)
            for by in _CELL
        ]
        columns = ["metric", "by", "name", "min", "max", "mean"]
        return pd.concat(tables).sort_values("metric", kind="stable")[columns]

    @cached_property
    def measures(self) -> pd.DataFrame:
        """Each compound's internal and external measures, under each of the choices."""
        columns = [*_CHOICE, "target", *INTERNAL, *EXTERNAL, "note"]
        types = {"target": "str", "note": "str"} | dict.fromkeys(INTERNAL + EXTERNAL, "float64")
        return pd.DataFrame(list(self._measures()), columns=columns).astype(types)

    def correlations(self) -> pd.DataFrame:
        rows = []
        for choice, words in self.measures.groupby(_CHOICE, sort=False):
            for external in (name for name in EXTERNAL if words[name].notna().any()):
                for internal in INTERNAL:
                    both = words[[internal, external]].dropna()
                    defined = len(both) > 2 and both.nunique().min() > 1
                    rho, p = spearmanr(both[internal], both[external]) if defined else [np.nan] * 2
                    rows.append((*choice, internal, external, rho, p, len(both)))
        return pd.DataFrame(rows, columns=[*_CHOICE, "internal", "external", "rho", "p", "n"])

    def senses(self) -> Iterator[pd.DataFrame]:
        """Each use's cluster under the best choices."""
        for choice in self.choices.query("best == 1")[_CHOICE[:-1]].to_dict("records"):
            for target, by_k in self._senses(choice["model"], choice["setting"]).items():
                sense = pd.Series(by_k[str(choice["k"])], dtype="Int64")
                rows = self.uses[target][["use_id", "period"]].assign(**choice, target=target)
                rows = rows[[*choice, "target", "use_id", "period"]]
                yield rows.assign(sense=sense.mask(sense < 0))

    def _senses(self, model: str, setting: str) -> dict[str, dict[str, np.ndarray]]:
        """Each use's cluster, by compound and k. A use that was not clustered has -1."""
        table = read_frame(self.sense_files[model, setting]).drop(columns="use_id")
        rows = table.groupby(table.pop("target")).indices
        columns = {k: labels.fillna(-1).to_numpy(int) for k, labels in table.items()}
        return {t: {k: c[rows.get(t, [])] for k, c in columns.items()} for t in self.uses}

    @cached_property
    def _gold(self) -> dict[str, tuple[np.ndarray, pd.DataFrame]]:
        return {
            target: (pd.factorize(uses["gold_sense"])[0], human.rated_pairs(uses))
            for target, uses in self.uses.items()
        }

    def _agreement(self, labels: dict[str, np.ndarray]) -> dict[str, float]:
        rows = [row for t in labels for row in joint_agreement(*self._gold[t], labels[t])]
        means = {}
        for metric in METRICS:
            if scored := [r for r in rows if r["metric"] == metric and not np.isnan(r["value"])]:
                weights = [row["weight"] for row in scored]
                means[metric] = np.average([row["value"] for row in scored], weights=weights)
        return means

    def _measures(self) -> Iterator[Row]:
        if len(self.periods) < 2:
            return
        early, late = self.periods[0], self.periods[-1]
        scores = self.scores[(self.scores["period_a"] == early) & (self.scores["period_b"] == late)]
        scores = scores.set_index(["model", "target", "measure"])
        score, note = scores["score"].to_dict(), scores["note"].to_dict()
        related = {(row.target, row.setting) for row in self.relatives.itertuples() if row.uses}
        external = {t: human.human_measures(uses, early, late) for t, uses in self.uses.items()}
        for choice in self.choices[_CHOICE].to_dict("records"):
            model, setting = choice["model"], choice["setting"]
            part = setting.removesuffix("_family").replace("compounds", "compound")
            for target, senses in self._senses(model, setting).items():
                row = choice | external[target] | {"target": target}
                row |= {name: score[model, target, name] for name in ("prt", "apd")}
                labels, period = senses[str(choice["k"])], self.uses[target]["period"].to_numpy()
                a, b = (labels[(period == name) & (labels >= 0)] for name in (early, late))
                notes = [note[model, target, "apd"]]
                if pd.notna(row["apd"]) and not (len(a) and len(b)):
                    notes.append("no use of a period was clustered")
                if setting != "compounds" and (target, setting) not in related:
                    notes.append("it has no relatives")
                yield row | {
                    "note": "; ".join(text for text in notes if isinstance(text, str)) or None,
                    "jsd": jsd(a, b) if len(a) and len(b) and pd.notna(row["apd"]) else np.nan,
                    "abs_delta_l": abs(row["delta_l"]),
                    "compositionality": getattr(self.compositionality.get(target), part, np.nan),
                }


def relatives_table(relatives: Iterable[tuple[Relatives, list[Use]]]) -> pd.DataFrame:
    """A row for each compound, setting and relative, or one without a word where there is none."""
    rows: list[tuple[str, str, str | None, int]] = []
    for (compound, setting, words, _), uses in relatives:
        counts = Counter(use.lemma.word for use in uses)
        names = [word.name for word in words]
        rows += [(compound.name, setting, name, counts[name]) for name in names]
        rows += [] if names else [(compound.name, setting, None, 0)]
    types = dict.fromkeys(["target", "setting", "word"], "str") | {"uses": "int64"}
    return typed(rows, types)
