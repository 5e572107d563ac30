"""Fine-tuning and distillation."""

import pytest
from samples import ROOT, TINY, TRAINING, documents, found

import vetner
from vetner.evaluation import Scheme, score
from vetner.formats import read_labelled
from vetner.runtime.folder import BUNDLED, open_model
from vetner.training import run
from vetner.training.config import continued_config, load_config
from vetner.training.supervision import completed, taught


def test_what_the_data_never_labels_is_filled_in_and_the_rest_is_left_alone():
    data = documents("病牛患{乳房炎|D}，注射青霉素。", "确诊为猪丹毒。", "喂{加土霉素的料|饲料}。")
    assert list(map(found, completed(data, open_model()))) == [
        [("牛", "animal"), ("乳房炎", "disease"), ("乳房", "body_part"), ("青霉素", "medicine")],
        [],
        [("加土霉素的料", "饲料")],
    ]


def test_fine_tuning_learns_a_new_label_and_forgets_no_old_one(extractor, tmp_path):
    feeds = ["玉米", "豆粕", "麸皮", "苜蓿", "青贮", "稻草"]
    frames = [
        "病牛患{乳房炎|D}，改喂{%s|饲料}。",
        "仔猪腹泻时少喂{%s|饲料}，并注射青霉素。",
        "每天加喂{%s|饲料}两公斤。",
    ]
    data = documents(*(frame % feed for frame in frames for feed in feeds))
    run.train(data, tmp_path / "model", continued_config(BUNDLED), dev=data, base=BUNDLED, device="cpu")
    tuned = vetner.load(tmp_path / "model")
    assert ("豆粕", "饲料") in found(tuned("母猪每天加喂豆粕一公斤。"))

    held_out = read_labelled(ROOT / "corpus" / "dev")
    before, after = (
        score(held_out, model.pipe(held_out), Scheme(labels=set(extractor.labels) - {"disease"}))
        for model in (extractor, tuned)
    )
    assert after.overall.f1 > before.overall.f1 - 0.02
    assert after.labels["body_part"].recall > before.labels["body_part"].recall - 0.03


def test_a_student_learns_from_text_that_only_the_teacher_labelled(tmp_path):
    gold, text = documents(*TRAINING), "山羊咳嗽，注射青霉素。"
    config = load_config("fast", values=TINY | {"training.schedule": "linear"})
    run.train(gold, tmp_path / "model", config, dev=gold, teacher=BUNDLED, unlabelled=[text], device="cpu")
    assert found(vetner.load(tmp_path / "model")(text)) == [
        ("山羊", "animal"),
        ("咳嗽", "symptom"),
        ("青霉素", "medicine"),
    ]


def test_a_teacher_gives_only_the_students_labels_and_must_know_them_all(tmp_path):
    (example,) = taught(open_model(), ["病牛患乳房炎"], [["disease"]], tmp_path)
    assert example.spans == ((3, 6, "disease", 0),)
    with pytest.raises(vetner.VetnerError, match="does not know 饲料"):
        list(taught(open_model(), ["病牛"], [["饲料"]], tmp_path))
