"""The model card that is stored with each model."""

from collections.abc import Sequence

from vetner import __version__
from vetner.document import Document
from vetner.evaluation import Report
from vetner.training.config import Config
from vetner.training.loop import History


def model_card(
    config: Config, train: Sequence[Document], dev: Sequence[Document], history: History, report: Report
) -> str:
    heading, *rows = report.rows()
    table = "\n".join(
        "| " + " | ".join(cell.replace("|", "\\|").replace("<", "&lt;") for cell in row) + " |"
        for row in (heading, ["---"] * len(heading), *rows)
    )
    return f"""\
# Model card

A `{config.preset}` entity recogniser, trained by vetner {__version__} with seed {config.training.seed}.
`config.json` has every setting. Use it with `vetner extract --model FOLDER` or `vetner.load(FOLDER)`.
`vocabulary.json` holds words from the training text, so share this folder only where you could share those.

| Data | Documents | Characters | Entities |
| --- | --- | --- | --- |
| Training | {_size(train)} |
| Dev | {_size(dev)} |

## Scores on the dev data

Exact spans, nested ones included. Epoch {history.best_epoch} of {len(history.dev_f1)} was chosen on this data,
so expect a little less on new text.

{table}
"""


def _size(documents: Sequence[Document]) -> str:
    characters, entities = sum(len(d.text) for d in documents), sum(len(d.entities) for d in documents)
    return f"{len(documents):,} | {characters:,} | {entities:,}"
