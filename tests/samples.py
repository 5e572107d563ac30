"""Small labelled texts, and settings that make any preset small."""

from dataclasses import replace
from pathlib import Path

from vetner.formats import inline

ROOT = Path(__file__).parent.parent

# A program for `python -c`: the command line as the base install has it.
WITHOUT_TRAINING = (
    "import sys; sys.modules.update(dict.fromkeys('torch transformers accelerate pypinyin onnx'.split()));"
    "from vetner.cli import main; main()"
)

TRAINING = [
    "病{牛|A}{{瘤胃|B}臌气|D}，{产奶量减少|S}。",
    "{{牛皮蝇|P}蛆病|D}可用{伊维菌素|M}治疗。",
    "{仔猪|A}{腹泻|S}，要{隔离|T}。",
    "{仔猪|A}用{伊维菌素|M}后{腹泻|S}。",
    "病{牛|A}{产奶量减少|S}，应先{隔离|T}再治疗。",
    "今天天气很好。",
]

TINY = {
    "chars.size": 16,
    "pinyin.size": 8,
    "glyph.size": 8,
    "lexicon.size": 8,
    "lexicon.shipped": False,
    "lexicon.entities": True,
    "encoder.size": 24,
    "encoder.dropout": 0.1,
    "attention.size": 16,
    "attention.heads": 2,
    "training.batch_size": 3,
    "training.min_batches": 1,
    "training.learning_rate": 0.02,
    "training.bert_learning_rate": 0.003,
    "training.epochs": 60,
    "training.patience": 60,
}


def tiny_options():
    return [item for key, value in TINY.items() for item in ("--set", f"{key}={value}") if key != "training.epochs"]


def documents(*marked):
    return list(inline.read("".join(f"# {number}\n{text}\n" for number, text in enumerate(marked)), "sample"))


def spans(document):
    return [(entity.start, entity.end, entity.label) for entity in document.entities]


def found(document):
    return [(entity.text, entity.label) for entity in document.entities]


def marked(text):
    """The document that these inline marks describe, with no id."""
    return replace(next(inline.read(f"# 1\n{text}", "marks")), id=None)


HANDBOOK = [
    "{瘤胃臌气|D}\n病{牛|A}{左侧腹部膨大|S}，{反刍停止|S}，{精神沉郁|S}。可灌服{鱼石脂|M}。",
    "{牛流行热|D}\n病{牛|A}{发热|S}，{跛行|S}，{流泪|S}，{精神沉郁|S}。",
    "{腐蹄病|D}\n病{牛|A}{跛行|S}，{蹄部溃烂|S}，{卧地不起|S}，{消瘦|S}，{精神沉郁|S}。",
    "{猪丹毒|D}俗称{红袍症|D}。病{猪|A}{发热|S}，{跛行|S}，{精神沉郁|S}。",
]
