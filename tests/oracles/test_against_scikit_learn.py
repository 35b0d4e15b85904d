import numpy as np
import pytest
from numpy.testing import assert_allclose

from course_utils import MinMaxScaler, ZScoreScaler, metrics

REASON = "scikit-learn is in the optional extra 'oracles'"
theirs = pytest.importorskip("sklearn.metrics", reason=REASON)
preprocessing = pytest.importorskip("sklearn.preprocessing", reason=REASON)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    "classes, average", [(2, "binary"), (2, "macro"), (9, "macro"), (9, "micro"), (3, None)]
)
def test_classification_metrics(seed, classes, average):
    y, t = np.random.default_rng(seed).integers(classes, size=(2, 12))  # some classes stay empty
    for beta in (1, 2):
        *expected, _ = theirs.precision_recall_fscore_support(
            t, y, beta=beta, average=average, zero_division=0
        )
        ours = metrics.precision(y, t, average), metrics.recall(y, t, average)
        assert_allclose([*ours, metrics.f_score(y, t, average, beta)], expected)
    assert metrics.accuracy(y, t) == theirs.accuracy_score(t, y)
    expected = theirs.confusion_matrix(t, y, labels=range(classes))
    assert_allclose(metrics.confusion_matrix(y, t, classes), expected)


@pytest.mark.parametrize("decimals", [0, 1, 8])
def test_roc_with_ties(decimals):
    rng = np.random.default_rng(0)
    t = rng.integers(2, size=60)
    scores = rng.normal(t).round(decimals)
    expected = theirs.roc_curve(t, scores, drop_intermediate=False)
    assert_allclose(metrics.roc_curve(scores, t), expected)
    assert_allclose(metrics.roc_auc(scores, t), theirs.roc_auc_score(t, scores))


@pytest.mark.parametrize(
    "ours, name", [(MinMaxScaler, "MinMaxScaler"), (ZScoreScaler, "StandardScaler")]
)
def test_scalers(ours, name):
    train, test = np.random.default_rng(0).normal(3, 2, size=(2, 20, 4))
    train[:, 0] = 0.1
    expected = getattr(preprocessing, name)().fit(train).transform(test)
    assert_allclose(ours(axis=0).fit(train).transform(test), expected)
