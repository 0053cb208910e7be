"""Which models can share a job for their type vectors."""

from sensedrift.study.planning.plan import Plan

_WORDS = ("level", "window", "vocabulary", "min_count")
_DEPENDS_ON = {
    "vector_file": ("path", "encoding", "unicode_errors"),
    "svd": (*_WORDS, "alpha", "dimensions", "gamma", "seed"),
    "word2vec": (*_WORDS, "path", "dimensions", "epochs", "workers", "seed"),
}


def first_alike(plan: Plan, folder: str, stage: str) -> str:
    """Find the first model that agrees in all that a stage depends on. They share its job."""

    def how(folder: str) -> list[object]:
        model = plan.model(folder)
        return [model.name_of_kind, *(getattr(model, key, None) for key in _DEPENDS_ON[stage])]

    wanted = how(folder)
    return next(other for other in plan.model_names if how(other) == wanted)
