"""`vetner evaluate`."""

import json
from pathlib import Path
from typing import Annotated

import typer

import vetner
from vetner.cli.common import ModelOption, TermsOption, ThreadsOption, pairs
from vetner.cli.data_options import LABELLED_HELP, LabellerOption, items
from vetner.evaluation import Scheme, score, score_relations
from vetner.formats import read_labelled
from vetner.labels import RELATION_NAMES


def evaluate(
    gold: Annotated[Path, typer.Argument(help=LABELLED_HELP)],
    model: ModelOption = None,
    terms: TermsOption = None,
    labeller: LabellerOption = None,
    label_map: Annotated[
        list[str] | None, typer.Option(metavar="FROM=TO,...", help="Rename labels, in gold and predictions alike.")
    ] = None,
    labels: Annotated[
        list[str] | None, typer.Option(metavar="LABEL,...", help="Score only these labels, as renamed.")
    ] = None,
    flat: Annotated[bool, typer.Option("--flat", help="Score only the outermost of the spans that are left.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, with scores from 0 to 1.")] = False,
    threads: ThreadsOption = None,
) -> None:
    """Score a model against labelled text."""
    scheme = Scheme(pairs(items(label_map), "--label-map", "FROM=TO"), items(labels) or None, flat)
    documents = read_labelled(gold, labeller=labeller or ())
    extractor = vetner.load(model, terms=terms, threads=threads)
    scheme.check({entity.label for document in documents for entity in document.entities}, extractor.labels)
    predicted = list(extractor.pipe(documents))
    report = score(documents, predicted, scheme)
    relations = None
    if any(relation.relation in RELATION_NAMES for document in documents for relation in document.relations):
        from vetner.extraction.relations import with_relations

        relations = score_relations(documents, map(with_relations, predicted))
    if as_json:
        more = {"relations": relations.as_dict()} if relations else {}
        print(json.dumps(report.as_dict() | more, ensure_ascii=False, indent=2))
    else:
        from vetner.cli.display import show_report

        show_report(report)
        if relations:
            show_report(relations)
