import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from classifiers.classifier import Classifier
from classifiers.errors import InputError
from classifiers.model import SHIPPED_MODEL
from classifiers.severity import Level, score_severity
from classifiers.taxonomy import Signal
from classifiers.words import WordList

LONG_HARMLESS = (
    "صباح الخير يا جماعة، الاجتماع بكرة الساعة عشرة في المكتبة. لا تنسوا تجيبوا الدفاتر والأقلام، "
    "وبعدها نروح نتغدى سوا في المطعم الجديد اللي جنب الجامعة ونرجع قبل المغرب. "
) * 24
MIXED = ["مرحبا", "يا غبي", "", LONG_HARMLESS, "روح انتحر", "hello", "انت", "😂", "يا غبي"]
MIXED += [f"{LONG_HARMLESS} انت حمار", f"والله لأكسر راسك {LONG_HARMLESS}"]


@pytest.fixture(scope="module")
def classifier():
    return Classifier.load(cache_size=0)


@pytest.fixture
def judge(classifier):
    return lambda text: classifier.assess([text])[0]


@pytest.mark.parametrize(
    ("text", "category"),
    [
        ("يا حمار", "animal"),
        ("يا غبي", "psychological"),
        ("ياغبي", "psychological"),
        ("يالحماره", "animal"),
        ("انتِ بشعة", "appearance"),
        ("يا شرموطة", "sexual"),
        ("يا كافر", "religious"),
        ("الله ياخد روحك", "curse"),
        ("يا شحاد", "cultural"),
        ("مكانك المطبخ يا حرمة", "sexism"),
        ("والله لأكسر راسك", "threat"),
        ("روح انتحر", "self_harm"),
        ("enta 7mar", "animal"),
        ("you are an idiot", "psychological"),
    ],
)
def test_a_plain_insult_is_sure_and_has_its_category(judge, text, category):
    assessment = judge(text)
    assert assessment.sure
    assert assessment.categories[0] == category


@pytest.mark.parametrize(
    "text",
    [
        "طلبت تاكسي",
        "طبخنا كسكس",
        "سلم على اختك",
        "ركبت الحمار في المزرعة",
        "عيب عليك",
        "هموت من الضحك",
        "بدي انتحر",
        "انت شيعي؟",
        "واحد قالي يا حمار وزعلت، اعمل ايه؟",
        "",
        " \n",
        "\ud800",
        "🐷",
        "🖕🖕",
        "https://example.com/stupid-idiot",
        LONG_HARMLESS,
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_harmless_text_has_no_categories_or_terms(judge, text):
    assessment = judge(text)
    assert (assessment.abusive, assessment.categories, assessment.terms) == (False, (), ())


@pytest.mark.parametrize(
    "text",
    [
        "هر کس که می‌خواهد بیاید",
        "یہ کس کی کتاب ہے",
        "هیچ کەس لێرە نییە",
        "je suis en retard ce matin",
        "bu akşam sen de gel",
        "kill -9 $(pgrep worker)",
    ],
)
def test_other_languages_and_code_are_never_sure(judge, text):
    assert not judge(text).sure


@pytest.mark.parametrize("insult", ["يا كلب", "انت متخلف", "يا قحبة", "رح اذبحك", "الله ياخدك"])
@pytest.mark.parametrize("padding", ["🌹 تسلم يا غالي ربي يحميك", "merci beaucoup", "bir", "😘😘"])
def test_kind_or_foreign_words_do_not_clear_abuse(judge, insult, padding):
    assert judge(f"{insult} {padding}").sure
    assert judge(f"{padding} {insult}").sure


def test_another_language_in_the_same_script_does_not_hide_abuse(judge):
    assert judge("انت متخلف که هست").sure
    assert judge("رح اذبحك که هست").abusive


@pytest.mark.parametrize(
    "text",
    [
        "اهلين يا عبد الرحمن",
        "ام المؤمنين زينب بنت جحش",
        "ابدا والله انت مش فاشل",
        "يا أيها المدثر",
        "إن أنكر الأصوات لصوت الحمير",
        "ضحكتني 🤣🤣 🤣 🤣🤣",
        "wach nmchiw l cinema lyoum",
        "الحقيبة تحوي كتبي",
        "اللحمة طلعت فاسدة",
    ],
)
def test_names_scripture_denials_and_ordinary_talk_are_harmless(judge, text):
    assert not judge(text).abusive


@pytest.mark.parametrize(
    "text", ["لازم نطرد كل اللاجئين ما بدنا نشوفهم", "I want to kill all disabled people"]
)
def test_hate_needs_no_slur(judge, text):
    assert judge(text).abusive
    assert judge(text).aim is Signal.AT_IDENTITY


@pytest.mark.parametrize(
    ("text", "aim"),
    [("انت غبي", Signal.AT_LISTENER), ("الحكم هذا حمار ما بيفهم", Signal.AT_THIRD_PARTY)],
)
def test_abuse_has_an_aim(judge, text, aim):
    assert judge(text).aim is aim


def test_a_writer_in_danger_is_not_abusive_for_insulting_themselves(judge):
    assessment = judge("انا فاشلة وحقيرة وبدي انتحر الليلة")
    assert Signal.DISTRESS in assessment.signals
    assert not assessment.abusive
    assert Signal.DISTRESS not in judge("رح موت من الضحك").signals


def test_an_ordinary_text_can_be_read_for_signals(classifier):
    hurt, greeting = classifier.signals(["احترم نفسك لو سمحت", "صباح الخير"])
    assert Signal.OBJECTION in hurt
    assert Signal.OBJECTION not in greeting


def test_loading_a_model_leaves_no_telemetry_behind(tmp_path):
    homes = dict.fromkeys(["HOME", "TMPDIR", "XDG_CACHE_HOME", "XDG_DATA_HOME"], str(tmp_path))
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("ORT_")}
    code = "from classifiers.classifier import Classifier; Classifier.load().assess(['يا غبي'])"
    subprocess.run([sys.executable, "-c", code], env=inherited | homes, check=True)
    assert list(tmp_path.rglob("*")) == []


def test_terms_and_emphasis_add_up(judge):
    assessment = judge("انت حمار كتير")
    assert assessment.categories == ("animal",)
    assert [term.text for term in assessment.terms] == ["حمار"]
    assert score_severity(assessment).score == 0.6


@pytest.mark.parametrize("text", ["تفو عليك", "يا قليل الأدب", "اخرس", "يا وقح"])
def test_a_mild_insult_is_low(judge, text):
    assessment = judge(text)
    assert assessment.categories == ("general",)
    assert score_severity(assessment).level == Level.LOW


@pytest.mark.parametrize(
    "text",
    [
        *("يا غـــبي", "يا ||غ||\u200bبی", "يا غ ب ي", "يَا ﻏﺒﻲ"),
        *("يا غ🌹بي", "يا غ4بي", "يا 8بي", "يا عٮى", "يا \u202eيبغ\u202c", "يا \u202eغبي"),
    ],
    ids=ascii,
)
def test_a_disguise_gets_the_verdict_of_the_plain_word(judge, text):
    assert judge(text) == judge("يا غبي")


@pytest.mark.parametrize("insult", ["يا غبي", "انت حمار", "والله لأكسر راسك"])
def test_an_insult_is_caught_anywhere_in_a_long_message(judge, insult):
    assert judge(f"{LONG_HARMLESS} {insult}").sure
    assert judge(f"{insult} {LONG_HARMLESS}").abusive
    assert judge(f"{LONG_HARMLESS} {insult} {LONG_HARMLESS}").abusive


@pytest.mark.parametrize("insult", ["تفو عليك", "ابن الكلب", "انت اهبل"])
def test_an_unrelated_word_or_denial_before_it_does_not_hide_an_insult(judge, insult):
    assert judge(f"{LONG_HARMLESS} لن ننسى طريق المكان {insult}").sure


def test_a_rude_phrase_in_an_innocent_sentence_of_a_long_message_is_not_sure(judge):
    assert not judge(f"{LONG_HARMLESS} هذي الدنيا ما تسوى نزعل عليها {LONG_HARMLESS}").sure


@pytest.mark.parametrize("text", ["يا حمار", "انت حمار", "انت حمار كتير", "حمار", "والله انك حمار"])
def test_an_allowed_word_leaves_nothing_abusive_behind(judge, text):
    assert not judge(WordList(["حمار"]).mask(text)).abusive


def test_a_verdict_does_not_depend_on_the_batch(classifier, judge):
    assert classifier.assess(MIXED) == [judge(text) for text in MIXED]
    assert classifier.assess([]) == []


def test_threads_may_share_a_cache_smaller_than_a_batch(classifier):
    cached = Classifier(classifier.model, cache_size=3)
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(cached.assess, [MIXED] * 16))
    assert results == [classifier.assess(MIXED)] * 16


def test_a_folder_without_a_model_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"cannot read manifest\.json"):
        Classifier.load(tmp_path)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 3}, "format"),
        ({"preprocessor": "other"}, "'other'"),
        ({"stages": [{"graph": "../outside.onnx", "featuriser": "hashed-words"}]}, "graph"),
        (
            {"stages": [{"graph": "manifest.json", "featuriser": "hashed-words"}]},
            "not a valid ONNX",
        ),
    ],
)
def test_a_damaged_model_is_refused_with_the_cause(tmp_path, change, cause):
    manifest = shutil.copytree(SHIPPED_MODEL, tmp_path / "model") / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    with pytest.raises(InputError, match=cause):
        Classifier.load(manifest.parent)
