"""Continue a transformer's masked-language training on the reference corpus."""

from pathlib import Path

import pyarrow as pa

from sensedrift.corpora.dates import ANY_TIME
from sensedrift.corpora.sentences import part_folders
from sensedrift.storage import write_table
from sensedrift.uses.search import random_uses
from sensedrift.workflow.job import Job, run

MOST_SENTENCES = 300_000  # A longer training goes through them again.
PIECES_A_SENTENCE = 20


def main(job: Job, out: Path, corpus: list[Path]) -> None:
    settings, saved = job.settings, job.unfinished(corpus)

    def build(folder: Path) -> None:
        import torch  # Slow, so only at a miss.

        from sensedrift.models.transformer import Encoder
        from sensedrift.training.descent import Descent
        from sensedrift.training.masked import adapt

        budget = {key: settings[key] for key in ("steps", "batch", "seed")}
        wanted = min(MOST_SENTENCES, 2000 + budget["steps"] * budget["batch"] // PIECES_A_SENTENCE)
        uses = random_uses(
            part_folders(corpus), {ANY_TIME: None}, per_period=wanted, seed=budget["seed"]
        )
        torch.manual_seed(budget["seed"])  # A checkpoint may lack its head, which is then drawn.
        encoder = Encoder(
            job.options["folder"], device=job.options["device"], loader="AutoModelForMaskedLM"
        )
        descent = Descent(
            encoder.model,
            settings["learning_rate"],
            job.threads,
            settings["precision"],
            saved,
            job.report,
        )
        losses = adapt(encoder, [use.view(settings["view"]) for use in uses], descent, **budget)
        encoder.model.save_pretrained(folder)
        encoder.tokenizer.save_pretrained(folder)
        table = pa.table({"step": list(losses), "held_out_loss": list(losses.values())})
        write_table(table, folder / "losses.parquet")

    job.folder(out, corpus, build)
    saved.unlink(missing_ok=True)


if __name__ == "__main__":
    run(main)
