"""The small sense-tuned models against the base ones, on the same uses, in float32."""

from common import processor, timed
from transformer import real_uses

from sensedrift.kinds.sense_tuned import SenseTuned
from sensedrift.models.adapters import read_card
from sensedrift.models.checkpoints import fetch
from sensedrift.models.transformer import Encoder
from sensedrift.planning.sense_models import shipped_adapter


def encoder(size: str, language: str) -> Encoder:
    base = read_card(adapter := shipped_adapter(size, SenseTuned(size=size), language)).base
    return SenseTuned.load(fetch(base.checkpoint, base.revision), adapter)[0]


def main() -> None:
    by_target = real_uses(50)
    print(f"{processor()}, {sum(map(len, by_target))} uses")
    for name, language in ("English", "en"), ("multilingual", "de"):
        encoders = [encoder(size, language) for size in ("base", "small")]
        # Turn by turn, so that a change in the machine's speed hits both alike.
        turns = [[timed(lambda e=e, t=t: e.vectors(t))[1] for e in encoders] for t in by_target]
        base, small = map(sum, zip(*turns, strict=True))
        print(f"{name}: base {base:.1f} s, small {small:.1f} s, {base / small:.1f} times as fast")


if __name__ == "__main__":
    main()
