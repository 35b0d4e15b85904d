"""Every layer on rows (N, width), every loss and every optimizer, for tests that cover them all."""

import numpy as np

from course_utils import nn

F64 = {"dtype": np.float64}
LAYERS = {
    "Affine": lambda width: nn.Affine(width, 3, bias_init=nn.normal(), rng=0, **F64),
    "Maxout": lambda width: nn.Maxout(width, 3, k=4, rng=0, **F64),
    "DropConnect": lambda width: nn.DropConnect(width, 3, 0.2, rng=0, **F64),
    "Dropout": lambda width: nn.Dropout(0.2, rng=0),
    "Reshape": lambda width: nn.Reshape((1, width)),
    "Identity": lambda width: nn.Identity(),
    "Step": lambda width: nn.Step(),
    "Sigmoid": lambda width: nn.Sigmoid(),
    "Tanh": lambda width: nn.Tanh(),
    "Softsign": lambda width: nn.Softsign(),
    "Softplus": lambda width: nn.Softplus(),
    "Softmax": lambda width: nn.Softmax(),
    "ReLU": lambda width: nn.ReLU(),
    "ReLUN": lambda width: nn.ReLUN(1.5),
    "ShiftedReLU": lambda width: nn.ShiftedReLU(-0.5),
    "LeakyReLU": lambda width: nn.LeakyReLU(0.2),
    "PReLU": lambda width: nn.PReLU(width, **F64),
    "RReLU": lambda width: nn.RReLU(0.1, 0.4, rng=0),
    "ELU": lambda width: nn.ELU(0.7),
    "GELU": lambda width: nn.GELU(),
    "BatchNorm": lambda width: nn.BatchNorm(width, **F64),
    "BatchNorm shared": lambda width: nn.BatchNorm(width, shared=True, momentum=0.3, **F64),
    "BatchNorm frozen": lambda width: nn.BatchNorm(width, learn=False, eps=0.1, **F64),
    "BatchNorm not running": lambda width: nn.BatchNorm(width, running=False, **F64),
    "LayerNorm": lambda width: nn.LayerNorm(width, **F64),
}
LOSSES = {
    "softmax": nn.SoftmaxCrossEntropy,
    "smoothed": lambda: nn.SoftmaxCrossEntropy(0.1),
    "sigmoid": nn.SigmoidCrossEntropy,
    "squared": nn.SquaredError,
    "absolute": nn.AbsoluteError,
}
OPTIMIZERS = [
    nn.SGD, nn.Momentum, nn.Nesterov, nn.AdaGrad, nn.RMSProp, nn.Adadelta, nn.Adam, nn.AdamW
]  # fmt: skip
