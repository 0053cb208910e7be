"""How discovery ranks, with which model, and how many words it takes."""

from sensedrift.config.change import Discovery
from sensedrift.config.kinds.pretrained import Pretrained
from sensedrift.config.kinds.sense_tuned import SenseTuned
from sensedrift.config.schema import Config
from sensedrift.errors import InputError
from sensedrift.study.planning.inputs import Inputs
from sensedrift.study.planning.plan import Reader
from sensedrift.study.planning.sense_models import settle_sense_model

_COUNTS = {"meaning": 30, "counts": 100}


def settle_discovery(config: Config, inputs: Inputs) -> tuple[Discovery | None, Reader | None]:
    """A study without transformers may be in a language that none knows, or have no network."""
    if not (own := config.discovery):
        return None, None
    has_transformer = any(isinstance(model, Pretrained) for model in config.models.values())
    by = own.by or ("meaning" if has_transformer else "counts")
    own = own.model_copy(
        update={"by": by, "count": _COUNTS[by] if own.count is None else own.count}
    )
    if by == "counts":
        return own, None
    model = SenseTuned(size=own.size, path=own.path, definitions=False)
    try:
        _, checkpoint, needs = settle_sense_model("discovery", model, config, inputs, [])
    except InputError as error:
        raise InputError(
            f'discovery: {error} To do without that model, set "discovery: {{by: counts}}".'
        ) from None
    assert needs.adapter
    return own, Reader(checkpoint=checkpoint, adapter=needs.adapter)
