"""gensim's own files are pickles, and a pickle can name any function to be called.

So each is first read with inert stand-ins. Only one that holds nothing but gensim's models and
NumPy's arrays is handed to gensim.
"""

import pickle
from pathlib import Path
from typing import Any

from gensim import utils

from sensedrift.errors import InputError

# These may be filled in, but their constructors, which open files or map memory, must not run.
_MODELS = {
    "gensim.models.doc2vec": "Doc2Vec Doc2VecTrainables Doc2VecVocab Doctag",
    "gensim.models.fasttext": "FastText FastTextKeyedVectors FastTextTrainables FastTextVocab",
    "gensim.models.keyedvectors": "CompatVocab Doc2VecKeyedVectors EuclideanKeyedVectors "
    "FastTextKeyedVectors KeyedVectors Vocab Word2VecKeyedVectors",
    "gensim.models.word2vec": "Heapitem Vocab Word2Vec Word2VecTrainables Word2VecVocab",
    "numpy": "ndarray",
}
_VALUES = {
    "__builtin__": "hash int long set",
    "_codecs": "encode",
    "builtins": "hash int set",
    "collections": "OrderedDict defaultdict",
    "gensim.utils": "call_on_class_only",
    "numpy": "float32",
    "numpy.core.multiarray": "_reconstruct scalar",
    "numpy.core.numeric": "_frombuffer",
    "numpy.random": "__RandomState_ctor",
    "numpy.random._mt19937": "MT19937",
    "numpy.random._pickle": "__bit_generator_ctor __randomstate_ctor",
}


class _Value(dict[object, object]):
    def __init__(self, *_: object) -> None: ...

    def __setstate__(self, _: object) -> None: ...


class _Model(_Value):
    def __init__(self, *_: object) -> None:
        raise pickle.UnpicklingError("it calls a constructor")


class _NumberType(_Value):
    """A stand-in for dtypes. A forged one would make NumPy take the file's bytes for pointers."""

    def __init__(self, code: object, *_: object) -> None:
        if str(code)[:1] not in "biufO":
            raise pickle.UnpicklingError("it has an unusual kind of array")
        self._flags = 63 if str(code).startswith("O") else 0  # as NumPy writes them

    def __setstate__(self, state: Any) -> None:
        if state[2:] != (None, None, None, -1, -1, self._flags):
            raise pickle.UnpicklingError("it has an unusual kind of array")


class _Inert(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> type:
        if (module, name) == ("numpy", "dtype"):
            return _NumberType
        for known, stand_in in (_MODELS, _Model), (_VALUES, _Value):
            if name in known.get(module.replace("._core", ".core"), "").split():
                return stand_in
        raise pickle.UnpicklingError(f"it would run {module}.{name}")


def load_gensim(path: Path) -> utils.SaveLoad:
    try:
        with utils.open(str(path), "rb") as file:  # as gensim opens it, compressed or not
            _Inert(file, encoding="latin1").load()
    except (pickle.UnpicklingError, EOFError, AttributeError, LookupError, TypeError) as error:
        raise InputError(
            f"{path} is no plain file of gensim's: {error!s:.100}. If you trust it, load it in "
            "Python, and save its vectors with save_word2vec_format()."
        ) from None
    return utils.SaveLoad.load(str(path))
