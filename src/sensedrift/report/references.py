"""The works that a methods paragraph can cite."""

_WORKS = {
    "Bansal et al. 2004": "Correlation clustering. Machine Learning 56, 89–113.",
    "Benjamini and Hochberg 1995": "Controlling the false discovery rate: a practical and powerful "
    "approach to multiple testing. Journal of the Royal Statistical Society B 57(1), 289–300.",
    "Card 2023": "Substitution-based semantic change detection using contextual embeddings. ACL.",
    "Giulianelli et al. 2020": "Analysing lexical semantic change with contextualised word "
    "representations. arXiv:2004.14118.",
    "Goworek and Dubossarsky 2026": "Rethinking metrics for lexical semantic change detection. "
    "LChange, 147–161.",
    "Hamilton et al. 2016": "Diachronic word embeddings reveal statistical laws of semantic "
    "change. ACL.",
    "Hu et al. 2022": "LoRA: low-rank adaptation of large language models. ICLR.",
    "Jenkins et al. 2025": "Multi-word measures: modeling semantic change in compound nouns. "
    "Findings of ACL.",
    "Laicher 2020": "Historical word sense clustering with deep contextualized word embeddings. "
    "Bachelor's thesis, University of Stuttgart.",
    "Schütze 1998": "Automatic word sense discrimination. Computational Linguistics 24(1), 97–123.",
}


def references(text: str) -> list[str]:
    return [f"{name}. {work}" for name, work in _WORKS.items() if name in text]
