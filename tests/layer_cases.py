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

# On images (N, 4, H, W) of at least 4 by 4 pixels.
FILTERS = {"bias_init": nn.normal(), "rng": 0, **F64}
IMAGE_LAYERS = {
    "plain": lambda: nn.Convolution(4, 3, 3, **FILTERS),
    "strided": lambda: nn.Convolution(4, 3, 4, stride=3, padding=2, **FILTERS),
    "grouped": lambda: nn.Convolution(4, 6, 2, stride=2, groups=2, **FILTERS),
    "depth-wise": lambda: nn.Convolution(4, 4, 3, padding=1, groups=4, **FILTERS),
    "point-wise": lambda: nn.Convolution(4, 5, 1, **FILTERS),
    "transposed": lambda: nn.TransposedConvolution(4, 3, 2, stride=3, **FILTERS),
    "transposed grouped": lambda: nn.TransposedConvolution(
        4, 6, 3, stride=2, padding=1, groups=2, **FILTERS
    ),
    "max": nn.MaxPooling,
    "max overlapping": lambda: nn.MaxPooling(3, stride=2, padding=1),
    "average": lambda: nn.AveragePooling(3, stride=2, padding=1),
    "Lp": lambda: nn.LpPooling(2, 3, stride=1),
    "global average": nn.GlobalAveragePooling,
    "batch norm": lambda: nn.BatchNorm(4, **F64),
    "layer norm": lambda: nn.LayerNorm(4, **F64),
    "group norm": lambda: nn.GroupNorm(4, 2, **F64),
    "instance norm": lambda: nn.InstanceNorm(4, **F64),
}
