"""The dense workloads as a bare loop, with no layers or checks: about the least NumPy can take."""

import numpy as np

from course_utils import Dataset, nn
from course_utils.nn.types import Array

from . import workloads as w


def bare_loop(work: w.Workload, data: Dataset) -> w.Trainer:
    rng, updates = np.random.default_rng(0), 0
    arrays = list(nn.mlp(work.sizes, rng=0).params.values())
    moments = [(np.zeros_like(array), np.zeros_like(array)) for array in arrays]
    weights, biases = arrays[::2], arrays[1::2]

    def activations(x: Array) -> list[Array]:
        found = [x]
        for W, b in zip(weights, biases, strict=True):
            z = found[-1] @ W
            z += b
            found.append(z if W is weights[-1] else np.maximum(z, 0, out=z))
        return found

    def adam(g: Array, m: Array, v: Array) -> None:
        """Turn g into the step, in the fewest passes: m and v are sums, not averages."""
        m *= 0.9
        m += g
        v *= 0.999
        v += np.square(g, out=g)
        root = ((1 - 0.999**updates) / 0.001) ** 0.5
        np.sqrt(v, out=g)
        g += 1e-8 * root
        np.divide(m, g, out=g)
        g *= w.ADAM_RATE * root * 0.1 / (1 - 0.9**updates)
        if updates % 64 == 0:
            m *= np.abs(m) > 1e-30  # denormal numbers are slow

    def epoch() -> None:
        nonlocal updates
        for rows in rng.permutation(len(data)).reshape(-1, w.BATCH):
            *inputs, logits = activations(data.x.take(rows, axis=0))
            dout = np.exp(logits - logits.max(axis=1, keepdims=True))
            dout /= dout.sum(axis=1, keepdims=True)
            dout[np.arange(w.BATCH), data.t[rows]] -= 1
            dout *= (1 if work.adam else w.SGD_RATE) / w.BATCH
            steps: list[Array] = []
            for x, W in zip(inputs[::-1], weights[::-1], strict=True):
                steps[:0] = x.T @ dout, dout.sum(axis=0)
                if W is not weights[0]:
                    dout = dout @ W.T * (x > 0)
            updates += 1
            for array, step, state in zip(arrays, steps, moments, strict=True):
                if work.adam:
                    adam(step, *state)
                array -= step

    return w.Trainer(epoch, lambda x: activations(x)[-1].argmax(axis=1))
