"""The mathematics of neural networks, in NumPy alone."""

from .activations import (
    ELU,
    GELU,
    Identity,
    LeakyReLU,
    PReLU,
    ReLU,
    ReLUN,
    RReLU,
    ShiftedReLU,
    Sigmoid,
    Softmax,
    Softplus,
    Softsign,
    Step,
    Tanh,
)
from .convolution import Convolution, TransposedConvolution
from .functions import (
    absolute_error,
    binary_cross_entropy,
    cross_entropy,
    log_softmax,
    relu,
    sigmoid,
    softmax,
    softplus,
    squared_error,
    step,
)
from .gradient_check import GradientCheck, check_gradient
from .initializers import (
    constant,
    glorot_normal,
    glorot_uniform,
    he_normal,
    he_uniform,
    lecun_normal,
    lecun_uniform,
    normal,
    ones,
    uniform,
    zeros,
)
from .inspection import summary, trace
from .labels import one_hot
from .layers import Affine, Layer, Maxout, Reshape
from .losses import AbsoluteError, Loss, SigmoidCrossEntropy, SoftmaxCrossEntropy, SquaredError
from .normalization import BatchNorm, GroupNorm, InstanceNorm, LayerNorm
from .numerical import numerical_gradient
from .optimizer_base import Optimizer
from .optimizers import SGD, Adadelta, AdaGrad, Adam, AdamW, Momentum, Nesterov, RMSProp
from .patches import col2im, im2col, output_size
from .pooling import AveragePooling, GlobalAveragePooling, LpPooling, MaxPooling
from .regularization import L1, L2, DropConnect, Dropout
from .schedules import cosine_decay, linear_decay, step_decay, warm_up
from .sequential import Sequential, mlp
from .two_layer_net import TwoLayerNet
