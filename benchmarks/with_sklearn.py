"""The workloads that scikit-learn can do: it has no augmentation and no convolution."""

import numpy as np
from sklearn.neural_network import MLPClassifier

from course_utils import Dataset

from . import workloads as w


def scikit_learn(work: w.Workload, data: Dataset) -> w.Trainer:
    model = MLPClassifier(
        work.sizes[1:-1],
        solver="adam" if work.adam else "sgd",
        learning_rate_init=w.ADAM_RATE if work.adam else w.SGD_RATE,
        momentum=0,
        nesterovs_momentum=False,
        alpha=0,
        batch_size=w.BATCH,
        random_state=0,
    )
    classes = np.unique(data.t)
    return w.Trainer(lambda: model.partial_fit(data.x, data.t, classes=classes), model.predict)
