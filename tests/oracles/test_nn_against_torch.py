import numpy as np
import pytest
from numpy.testing import assert_allclose

from course_utils import nn
from tests.layer_cases import IMAGE_LAYERS, LAYERS, LOSSES

torch = pytest.importorskip("torch", reason="PyTorch is in the optional extra 'oracles'")
F = torch.nn.functional
X = np.random.default_rng(0).normal(0, 2, size=(7, 5))
X[0] = [0, 1.5, -0.5, 12, -12]  # the kinks and the tails

# Each takes x, our layer (for its random draws) and its parameters as tensors.
TORCH_LAYERS = {
    "Affine": lambda x, ours, W, b: F.linear(x, W.T, b),
    "Maxout": lambda x, ours, W, b: F.max_pool1d(F.linear(x, W.T, b), 4),
    "DropConnect": lambda x, ours, W, b: (
        torch.einsum("ni,nio->no", x, W * torch.tensor(ours.mask)) + b
    ),
    "Dropout": lambda x, ours: x * torch.tensor(ours.mask > 0) / 0.8,
    "Reshape": lambda x, ours: x[:, None],
    "Identity": lambda x, ours: x.clone(),
    "Step": lambda x, ours: torch.sign(F.relu(x)),
    "Sigmoid": lambda x, ours: torch.sigmoid(x),
    "Tanh": lambda x, ours: torch.tanh(x),
    "Softsign": lambda x, ours: F.softsign(x),
    "Softplus": lambda x, ours: F.softplus(x),
    "Softmax": lambda x, ours: F.softmax(x, 1),
    "ReLU": lambda x, ours: F.relu(x),
    "ReLUN": lambda x, ours: F.hardtanh(x, 0, 1.5),
    "ShiftedReLU": lambda x, ours: F.threshold(x, -0.5, -0.5),
    "LeakyReLU": lambda x, ours: F.leaky_relu(x, 0.2),
    "PReLU": lambda x, ours, alpha: F.prelu(x, alpha),
    "RReLU": lambda x, ours: F.rrelu(x, 0.1, 0.4),
    "ELU": lambda x, ours: F.elu(x, 0.7),
    "GELU": lambda x, ours: F.gelu(x),
    "BatchNorm": lambda x, ours, gamma, beta: F.batch_norm(x, None, None, gamma, beta, True),
    "BatchNorm shared": lambda x, ours, gamma, beta: (
        F.batch_norm(x, None, None, training=True) * gamma + beta
    ),
    "BatchNorm frozen": lambda x, ours: F.batch_norm(x, None, None, training=True, eps=0.1),
    "BatchNorm not running": lambda x, ours, gamma, beta: F.batch_norm(
        x, None, None, gamma, beta, True
    ),
    "LayerNorm": lambda x, ours, gamma, beta: F.layer_norm(x, (5,), gamma, beta),
}
TORCH_IMAGE_LAYERS = {
    "plain": lambda x, ours, W, b: F.conv2d(x, W, b),
    "strided": lambda x, ours, W, b: F.conv2d(x, W, b, stride=3, padding=2),
    "grouped": lambda x, ours, W, b: F.conv2d(x, W, b, stride=2, groups=2),
    "depth-wise": lambda x, ours, W, b: F.conv2d(x, W, b, padding=1, groups=4),
    "point-wise": lambda x, ours, W, b: F.conv2d(x, W, b),
    "transposed": lambda x, ours, W, b: F.conv_transpose2d(x, W, b, stride=3),
    "transposed grouped": lambda x, ours, W, b: F.conv_transpose2d(x, W, b, 2, 1, groups=2),
    "max": lambda x, ours: F.max_pool2d(x, 2),
    "max overlapping": lambda x, ours: F.max_pool2d(x, 3, stride=2, padding=1),
    "average": lambda x, ours: F.avg_pool2d(x, 3, stride=2, padding=1),
    "Lp": lambda x, ours: F.lp_pool2d(x.abs(), 3, 2, stride=1),
    "global average": lambda x, ours: F.adaptive_avg_pool2d(x, 1).flatten(1),
    "batch norm": TORCH_LAYERS["BatchNorm"],
    "layer norm": lambda x, ours, gamma, beta: F.group_norm(x, 1, gamma, beta),
    "group norm": lambda x, ours, gamma, beta: F.group_norm(x, 2, gamma, beta),
    "instance norm": lambda x, ours: F.instance_norm(x),
}
TORCH_LOSSES = {
    "softmax": F.cross_entropy,
    "smoothed": lambda y, t: F.cross_entropy(y, t, label_smoothing=0.1),
    "sigmoid": lambda y, t: F.binary_cross_entropy_with_logits(y, t, reduction="sum") / len(y),
    "squared": lambda y, t: F.mse_loss(y, t, reduction="sum") / 2 / len(y),
    "absolute": lambda y, t: F.l1_loss(y, t, reduction="sum") / len(y),
}


def leaf(array):
    return torch.tensor(array, requires_grad=True)


def assert_same(ours, theirs):
    assert_allclose(ours, theirs.detach().numpy(), rtol=1e-10, atol=1e-12)


@pytest.mark.parametrize("name", LAYERS)
def test_layer(name):
    training = name not in ("RReLU", "BatchNorm not running")
    assert_layer_matches(LAYERS[name](5), TORCH_LAYERS[name], X, training)


@pytest.mark.parametrize("name", IMAGE_LAYERS)
def test_image_layer(name):
    images = np.random.default_rng(0).choice([-2, -1, 0.5, 3], (3, 4, 7, 6))  # full of ties
    assert_layer_matches(IMAGE_LAYERS[name](), TORCH_IMAGE_LAYERS[name], images, training=True)


def assert_layer_matches(layer, torch_layer, inputs, training):
    rng, layer.training = np.random.default_rng(1), training
    for param in layer.params.values():
        param += rng.normal(size=param.shape)
    out = layer.forward(inputs)
    x, params = leaf(inputs), {key: leaf(param) for key, param in layer.params.items()}
    expected, dout = torch_layer(x, layer, **params), rng.normal(size=out.shape)
    expected.backward(torch.tensor(dout))
    assert_same(out, expected)
    assert_same(layer.backward(dout), x.grad)
    for key, param in params.items():
        assert_same(layer.grads[key], param.grad)


def test_batch_norm_running_statistics_and_inference():
    ours, theirs = nn.BatchNorm(5, dtype=np.float64), torch.nn.BatchNorm1d(5).double()
    for step in range(4):
        ours.training = theirs.training = step < 3
        x = leaf(X * step + 1 + X)
        out = theirs(x)
        out.backward(torch.tensor(X))
        assert_same(ours.forward(X * step + 1 + X), out)
        assert_same(ours.backward(X), x.grad)
        assert_same(ours.buffers["var"], theirs.running_var)


@pytest.mark.parametrize("name", LOSSES)
def test_loss(name):
    loss, y, t = LOSSES[name](), leaf(X), np.random.default_rng(1).dirichlet(np.ones(5), 7)
    expected = TORCH_LOSSES[name](y, torch.tensor(t))
    expected.backward()
    assert_same(loss.forward(X, t), expected)
    assert_same(loss.backward(), y.grad)


@pytest.mark.parametrize("scale", [1, 1e-6])  # tiny gradients show where eps stands
@pytest.mark.parametrize(
    "ours, name, options",
    [
        (nn.SGD, "SGD", {}),
        (nn.Momentum, "SGD", {"momentum": 0.9}),
        (nn.Nesterov, "SGD", {"momentum": 0.9, "nesterov": True}),
        (nn.AdaGrad, "Adagrad", {}),
        (nn.RMSProp, "RMSprop", {}),
        (nn.Adadelta, "Adadelta", {}),
        (nn.Adam, "Adam", {}),
        (nn.AdamW, "AdamW", {}),
    ],
)
def test_hundred_steps_under_a_changing_rate(ours, name, options, scale):
    rng, params, w = np.random.default_rng(1), {"w": X.copy()}, leaf(X)
    optimizer, theirs = ours(lr=0.05), getattr(torch.optim, name)([w], lr=0.05, **options)
    scheduler = torch.optim.lr_scheduler.CosineAnnealingLR(theirs, 100)
    for step in range(100):
        noise = rng.normal(size=X.shape)
        optimizer.lr = 0.05 * nn.cosine_decay(100)(step)
        optimizer.update(params, {"w": scale * (params["w"] + noise)})
        w.grad = scale * (w.detach() + torch.tensor(noise))
        theirs.step()
        scheduler.step()
        assert_same(params["w"], w)


def test_whole_network_with_integer_labels_and_weight_decay():
    net = nn.mlp([5, 8, 3], penalty=nn.L2(0.1), rng=0, dtype=np.float64)
    p, t = {name: leaf(param) for name, param in net.params.items()}, np.arange(7) % 3
    logits = F.relu(torch.tensor(X) @ p["W1"] + p["b1"]) @ p["W2"] + p["b2"]
    decay = 0.05 * (p["W1"].square().sum() + p["W2"].square().sum())
    loss = F.cross_entropy(logits, torch.tensor(t)) + decay
    loss.backward()
    assert_same(net.loss(X, t), loss)
    for name, grad in net.gradient(X, t).items():
        assert_same(grad, p[name].grad)
