"""The works that a methods paragraph can cite."""

from typing import NamedTuple


class Work(NamedTuple):
    authors: str  # as BibTeX has them
    title: str
    where: str
    kind: str = "inproceedings"
    volume: str = ""
    pages: str = ""


_WHERE = {"inproceedings": "booktitle", "article": "journal", "misc": "howpublished"}
_WORKS = {
    "Bansal et al. 2004": Work(
        "Bansal, Nikhil and Blum, Avrim and Chawla, Shuchi",
        "Correlation clustering",
        *("Machine Learning", "article", "56", "89–113"),
    ),
    "Benjamini and Bogomolov 2014": Work(
        "Benjamini, Yoav and Bogomolov, Marina",
        "Selective inference on multiple families of hypotheses",
        *("Journal of the Royal Statistical Society B", "article", "76", "297–318"),
    ),
    "Benjamini and Hochberg 1995": Work(
        "Benjamini, Yoav and Hochberg, Yosef",
        "Controlling the false discovery rate: a practical and powerful approach to multiple "
        "testing",
        *("Journal of the Royal Statistical Society B", "article", "57", "289–300"),
    ),
    "Card 2023": Work(
        "Card, Dallas",
        "Substitution-based semantic change detection using contextual embeddings",
        "Proceedings of ACL",
    ),
    "Conneau et al. 2020": Work(
        "Conneau, Alexis and Khandelwal, Kartikay and Goyal, Naman and others",
        "Unsupervised cross-lingual representation learning at scale",
        "Proceedings of ACL",
    ),
    "Devlin et al. 2019": Work(
        "Devlin, Jacob and Chang, Ming-Wei and Lee, Kenton and Toutanova, Kristina",
        "BERT: pre-training of deep bidirectional transformers for language understanding",
        "Proceedings of NAACL",
    ),
    "Giulianelli et al. 2020": Work(
        "Giulianelli, Mario and Del Tredici, Marco and Fernández, Raquel",
        "Analysing lexical semantic change with contextualised word representations",
        "Proceedings of ACL",
    ),
    "Goworek and Dubossarsky 2026": Work(
        "Goworek, Roksana and Dubossarsky, Haim",
        "Rethinking metrics for lexical semantic change detection",
        "Proceedings of LChange",
        pages="147–161",
    ),
    "Hamilton et al. 2016": Work(
        "Hamilton, William L. and Leskovec, Jure and Jurafsky, Dan",
        "Diachronic word embeddings reveal statistical laws of semantic change",
        "Proceedings of ACL",
    ),
    "Hu et al. 2022": Work(
        "Hu, Edward J. and Shen, Yelong and Wallis, Phillip and others",
        "LoRA: low-rank adaptation of large language models",
        "Proceedings of ICLR",
    ),
    "Jenkins et al. 2025": Work(
        "Jenkins, Chris and Miletić, Filip and Schulte im Walde, Sabine",
        "Multi-word measures: modeling semantic change in compound nouns",
        "Findings of ACL",
    ),
    "Laicher 2020": Work(
        "Laicher, Severin",
        "Historical word sense clustering with deep contextualized word embeddings",
        *("Bachelor's thesis, University of Stuttgart", "misc"),
    ),
    "Miller 1995": Work(
        "Miller, George A.",
        "WordNet: a lexical database for English",
        *("Communications of the ACM", "article", "38", "39–41"),
    ),
    "Miller et al. 1993": Work(
        "Miller, George A. and Leacock, Claudia and Tengi, Randee and Bunker, Ross T.",
        "A semantic concordance",
        "Proceedings of the Workshop on Human Language Technology",
    ),
    "Reimers and Gurevych 2019": Work(
        "Reimers, Nils and Gurevych, Iryna",
        "Sentence-BERT: sentence embeddings using Siamese BERT-networks",
        "Proceedings of EMNLP",
    ),
    "Schütze 1998": Work(
        "Schütze, Hinrich",
        "Automatic word sense discrimination",
        *("Computational Linguistics", "article", "24", "97–123"),
    ),
    "Simes 1986": Work(
        "Simes, R. John",
        "An improved Bonferroni procedure for multiple tests of significance",
        *("Biometrika", "article", "73", "751–754"),
    ),
    "Wang et al. 2020": Work(
        "Wang, Wenhui and Wei, Furu and Dong, Li and Bao, Hangbo and Yang, Nan and Zhou, Ming",
        "MiniLM: deep self-attention distillation for task-agnostic compression of pre-trained "
        "transformers",
        "Advances in Neural Information Processing Systems",
        volume="33",
        pages="5776–5788",
    ),
}


def references(text: str) -> list[str]:
    found = []
    for name, work in _cited(text).items():
        where = ", ".join(filter(None, [f"{work.where} {work.volume}".strip(), work.pages]))
        found.append(f"{name}. {work.title}. {where}.")
    return found


def bibtex(text: str, version: str) -> str:
    """Of those works, and of this release."""
    own = Work("{The sensedrift developers}", "sensedrift", f"Software, version {version}", "misc")
    entries = [_entry("sensedrift", own, "")]
    for name, work in _cited(text).items():
        key = name.split()[0].lower().replace("ü", "ue") + name[-4:]
        entries.append(_entry(key, work, name[-4:]))
    return "\n".join(entries)


def _entry(key: str, work: Work, year: str) -> str:
    fields = {"author": work.authors, "title": f"{{{work.title}}}", _WHERE[work.kind]: work.where}
    fields |= {"volume": work.volume, "pages": work.pages.replace("–", "--"), "year": year}
    lines = (f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return f"@{work.kind}{{{key},\n{''.join(lines)}}}\n"


def _cited(text: str) -> dict[str, Work]:
    return {name: work for name, work in _WORKS.items() if name in text}
