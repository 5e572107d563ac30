import json
import sys

import pytest
import torch
from hypothesis import settings
from samples import TRAINING, documents, tiny_options

import vetner
from vetner.cli import main
from vetner.formats import jsonl

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")
torch.set_num_threads(1)


@pytest.fixture(scope="session")
def extractor():
    return vetner.load(threads=1)


@pytest.fixture
def cli(capsys):
    """Run the command line in this process; return its standard output, or raise `SystemExit` with its message."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        if stopped.value.code:
            raise stopped.value
        return capsys.readouterr().out

    return run


@pytest.fixture(scope="session")
def training_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("data") / "train.jsonl"
    path.write_text("".join(jsonl.write(document) + "\n" for document in documents(*TRAINING)), "utf-8")
    return path


@pytest.fixture(scope="session")
def train_command(training_file):
    return [sys.executable, "-m", "vetner", "train", str(training_file), "--dev", str(training_file), *tiny_options()]


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    """A random two-layer BERT in a folder. Like the real one, it lacks 臌."""
    from transformers import BertConfig, BertModel

    folder = tmp_path_factory.mktemp("bert")
    characters = sorted({c for document in documents(*TRAINING) for c in document.text} - {"臌"})
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *characters, "鹿"]
    (folder / "vocab.txt").write_text("\n".join(tokens), "utf-8")
    (folder / "tokenizer_config.json").write_text(json.dumps({"tokenizer_class": "BertTokenizer"}), "utf-8")
    torch.manual_seed(0)
    shape = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
    BertModel(BertConfig(vocab_size=len(tokens), **shape)).save_pretrained(folder)
    return folder
