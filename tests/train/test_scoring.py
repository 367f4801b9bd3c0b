import numpy as np
import pytest
from sklearn import metrics

from classifiers.assessment import Assessment
from classifiers.taxonomy import Category
from train.dataset import Example
from train.scoring import score


def verdict(probability, category=Category.GENERAL):
    abusive = probability >= 0.5
    return Assessment(probability, abusive, probability >= 0.8, (category,) if abusive else ())


def test_scores_agree_with_scikit_learn():
    chance = np.random.default_rng(0)
    truth = chance.random(300) < 0.3
    probabilities = (0.3 * truth + 0.7 * chance.random(300)).round(1)
    flagged = probabilities >= 0.5

    scores = score([Example("", bool(label)) for label in truth], list(map(verdict, probabilities)))

    precision, recall, f1, _ = metrics.precision_recall_fscore_support(truth, flagged)
    false_alarms, recalls, _ = metrics.roc_curve(truth, probabilities, drop_intermediate=False)
    assert scores.accuracy == pytest.approx(metrics.accuracy_score(truth, flagged))
    assert [each.precision for each in scores.classes.values()] == pytest.approx(precision)
    assert [each.recall for each in scores.classes.values()] == pytest.approx(recall)
    assert scores.macro_f1 == pytest.approx(f1.mean())
    assert scores.false_alarm_rate == pytest.approx(1 - recall[0])
    assert scores.sure_recall == pytest.approx(metrics.recall_score(truth, probabilities >= 0.8))
    assert [point.recall for point in scores.roc] == pytest.approx(recalls[1:])
    assert [point.false_alarm_rate for point in scores.roc] == pytest.approx(false_alarms[1:])
    assert scores.roc_auc == pytest.approx(metrics.roc_auc_score(truth, probabilities))
    confusion = [list(row.values()) for row in scores.confusion.values()]
    assert confusion == metrics.confusion_matrix(truth, flagged).tolist()


def test_categories_are_scored_only_where_the_label_says_which():
    rows = [Example("", False), Example("", True, (Category.ANIMAL,)), Example("", True)]

    scores = score(rows, [verdict(0.1), verdict(0.9, Category.CURSE), verdict(0.9)])

    assert scores.accuracy == 1
    assert scores.categories.confusion == {
        "harmless": {"harmless": 1, "animal": 0, "curse": 0},
        "animal": {"harmless": 0, "animal": 0, "curse": 1},
    }
