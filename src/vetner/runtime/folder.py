"""The model folder: what it holds, and opening it."""

import json
import os
from dataclasses import asdict
from os import PathLike
from pathlib import Path

import msgspec
import numpy as np
import onnxruntime

from vetner.errors import VetnerError
from vetner.features import Featurizer
from vetner.features.pinyin import Pinyin
from vetner.lexicon import Lexicon, Term
from vetner.runtime.decoder import Decoder
from vetner.runtime.model import Model, Network
from vetner.text.windows import Windowing

FORMAT_VERSION = 1
BUNDLED = Path(__file__).parent.parent / "bundled"

# Extraction reads the first three. The others record how the model was made, and let training take it up again.
MANIFEST, VOCABULARY, NETWORK = "model.json", "vocabulary.json", "network.onnx"
CONFIG, WEIGHTS, CARD = "config.json", "weights.safetensors", "README.md"
FILES = (MANIFEST, VOCABULARY, NETWORK, CONFIG, WEIGHTS, CARD)


def model_folder(path: str | PathLike[str] | None = None) -> Path:
    """The folder at `path`. None, or "bundled" where there is no such folder, means the bundled model."""
    folder = BUNDLED if path is None or (str(path) == "bundled" and not Path(path).exists()) else Path(path)
    if not (folder / MANIFEST).is_file():
        cause = (
            f"this is not a model folder: it has no {MANIFEST}" if folder.exists() else "there is no such model folder"
        )
        raise VetnerError(f"{folder}: {cause}. Give a folder that `vetner train` wrote, or none for the bundled model.")
    return folder


def open_model(path: str | PathLike[str] | None = None, threads: int | None = None) -> Model:
    folder = model_folder(path)
    if threads is not None and threads < 1:
        raise VetnerError(f"threads is {threads}. Give 1 or more, or leave it out to use every core.")
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["format"] > FORMAT_VERSION:
            raise VetnerError(
                f"{folder}: this model has format {manifest['format']}, and this vetner reads formats up to "
                f"{FORMAT_VERSION}. Upgrade vetner."
            )
        return Model(
            Windowing(**manifest["windowing"]),
            _featurizer(msgspec.json.decode((folder / VOCABULARY).read_bytes(), type=_Vocabulary)),
            onnx_network(folder / NETWORK, threads),
            [Decoder(layer["labels"], np.array(layer["transitions"])) for layer in manifest["layers"]],
            manifest.get("padded", True),
        )
    except VetnerError:
        raise
    except Exception as error:  # ONNX Runtime's errors share no narrower base class
        raise VetnerError(
            f"{folder}: this model is incomplete or damaged ({error}). Copy the whole folder again."
        ) from error


def write_description(folder: Path, model: Model) -> None:
    """Write all that `open_model` reads but the network."""
    layers = [{"labels": layer.labels, "transitions": layer.transitions.tolist()} for layer in model.layers]
    manifest = {
        "format": FORMAT_VERSION,
        "windowing": asdict(model.windowing),
        "padded": model.padded,
        "layers": layers,
    }
    pinyin, lexicon = model.featurizer.pinyin, model.featurizer.lexicon
    vocabulary = {
        "alphabet": model.featurizer.alphabet,
        "pinyin": None if pinyin is None else {"usual": pinyin.usual, "phrases": pinyin.phrases},
        "terms": None if lexicon is None else lexicon.terms,
    }
    for name, content in ((MANIFEST, manifest), (VOCABULARY, vocabulary)):
        (folder / name).write_text(json.dumps(content, ensure_ascii=False, separators=(",", ":")), encoding="utf-8")


def onnx_network(path: Path, threads: int | None = None) -> Network:
    options = onnxruntime.SessionOptions()
    # Left to itself (0), ONNX Runtime puts a thread on each physical core, even those that the process is barred from.
    allowed = os.process_cpu_count()
    options.intra_op_num_threads = threads or (0 if allowed == os.cpu_count() else allowed)
    options.log_severity_level = 3
    onnxruntime.disable_telemetry_events()
    slower = ["SkipLayerNormFusion"]  # on a CPU it takes five times as long as the two steps that it replaces
    session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"], disabled_optimizers=slower)
    names = [node.name for node in session.get_inputs()]
    return lambda arrays: session.run(None, {name: arrays[name] for name in names})[0]


class _Vocabulary(msgspec.Struct):
    alphabet: str
    pinyin: dict[str, dict[str, str]] | None
    terms: list[Term] | None


def _featurizer(vocabulary: _Vocabulary) -> Featurizer:
    pinyin, terms = vocabulary.pinyin, vocabulary.terms
    return Featurizer(
        vocabulary.alphabet, None if pinyin is None else Pinyin(**pinyin), None if terms is None else Lexicon(terms)
    )
