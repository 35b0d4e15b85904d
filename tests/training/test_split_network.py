import threading

import numpy as np
import pytest

from course_utils import Dataset, DivergenceError, fit, load, nn, save
from course_utils.training import split_network
from course_utils.training.split_network import SPLITTABLE, Split, count_parts, on_all_cores

DATA = Dataset(np.random.default_rng(0).normal(size=(42, 64)), np.arange(42) % 3)
EXACT = {"rng": 0, "dtype": np.float64}


@pytest.fixture
def use_cores(monkeypatch):
    monkeypatch.setattr(split_network, "PART_VALUES", 1)
    return lambda count: monkeypatch.setattr(split_network, "cores", lambda: count)


def network(*middle, **options):
    front = [nn.Reshape((1, 8, 8)), nn.Convolution(1, 4, 3, padding=1, **EXACT), nn.ReLU()]
    back = [nn.Convolution(4, 4, 3, groups=2, **EXACT), nn.GlobalAveragePooling()]
    return nn.Sequential([*front, *middle, *back, nn.Affine(4, 3, **EXACT)], **options)


MIDDLES = [
    lambda: nn.TransposedConvolution(4, 4, 2, stride=2, **EXACT),
    *(nn.MaxPooling, nn.AveragePooling, nn.LpPooling),
    *(lambda: nn.GroupNorm(4, 2), lambda: nn.LayerNorm(4), lambda: nn.InstanceNorm(4)),
    *(nn.LeakyReLU, nn.ELU, nn.GELU, nn.Sigmoid, nn.Tanh),
    *(lambda: nn.BatchNorm(4, dtype=np.float64), lambda: nn.Dropout(0.5, rng=0)),
]


def test_every_splittable_layer_is_tried():
    tried = {type(layer) for make in MIDDLES for layer in network(make()).layers}
    assert tried >= set(SPLITTABLE)


@pytest.mark.parametrize("make", MIDDLES, ids=lambda make: type(make()).__name__)
def test_parts_train_as_the_whole_batch_does(use_cores, make):
    def trained(cores):
        use_cores(cores)
        net = network(make(), penalty=nn.L2(0.01))
        # The last batch has two examples, which is fewer than there are cores.
        history = fit(net, DATA, DATA, epochs=2, batch_size=10, rng=0, progress=False)
        return {**net.params, **net.buffers, "loss": history.validation_loss}

    whole, split = trained(1), trained(3)
    for name in whole:
        np.testing.assert_allclose(split[name], whole[name], rtol=1e-5, atol=1e-7)


def test_the_stand_in_splits_around_batch_norm_and_leaves_the_network_alone(use_cores, tmp_path):
    use_cores(2)
    net = network(nn.BatchNorm(4))
    layers = net.layers
    with on_all_cores(net, 10, 64) as stand_in:
        assert [type(stage) for stage in stand_in.layers] == [Split, nn.BatchNorm, Split]
    fit(net, DATA, epochs=1, rng=0, progress=False)
    save(net, tmp_path / "net.npz")
    assert net.layers is layers
    assert np.array_equal(load(tmp_path / "net.npz").predict(DATA.x), net.predict(DATA.x))


def test_a_learners_code_sees_whole_batches_on_the_calling_thread(use_cores):
    seen = set()

    def note(x):
        seen.add((threading.get_ident(), len(x)))
        return x

    class Own(nn.ReLU):
        def backward(self, dout):
            return super().backward(note(dout))

    patched = nn.Tanh()
    patched.backward = note
    use_cores(2)
    fit(network(Own(), patched), DATA, epochs=1, batch_size=21, rng=0, progress=False)
    assert seen == {(threading.get_ident(), 21)}


@pytest.mark.filterwarnings("error")
def test_divergence_is_explained_without_warnings_from_the_helpers(use_cores):
    use_cores(2)
    with pytest.raises(DivergenceError):
        fit(network(), DATA, optimizer=nn.SGD(1e150), batch_size=10, rng=0, progress=False)


@pytest.mark.parametrize(
    ("cores", "filters", "batch_size", "parts"),
    [(2, 30, 100, 2), (1, 30, 100, 1), (2, 4, 100, 1), (2, 30, 10, 1), (8, 30, 100, 6)]
    + [(64, 30, 100, 1)],
)
def test_only_large_jobs_are_split(monkeypatch, cores, filters, batch_size, parts):
    monkeypatch.setattr(split_network, "cores", lambda: cores)
    net = nn.Sequential([nn.Convolution(1, filters, 5)])
    assert count_parts(net, batch_size, 784) == parts


def test_dense_networks_and_subclasses_are_not_split(use_cores):
    class Residual(nn.Sequential):
        pass

    use_cores(2)
    for net in (nn.mlp([64, 3]), nn.TwoLayerNet(64, 4, 3), Residual(network().layers)):
        assert count_parts(net, 100, 64) == 1
