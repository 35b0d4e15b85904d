"""The workloads in JAX, compiled by jit."""

from collections.abc import Callable
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax.scipy.ndimage import map_coordinates

from course_utils import Dataset

from . import workloads as w


def jitted(work: w.Workload, data: Dataset, recompile: bool = False) -> w.Trainer:
    """With `recompile`, each epoch pays for compilation, as the first after any edit does."""
    params = [jnp.asarray(array) for array in w.network(work).params.values()]
    if work.convolution:
        params[0] = params[0].transpose(2, 3, 1, 0)  # channels last
    zeros = [jnp.zeros_like(array) for array in params] if work.adam else []
    state = (params, zeros, zeros, jnp.float32(0))
    x, t, rng = jnp.asarray(data.x), jnp.asarray(data.t), np.random.default_rng(0)
    warm = compile_epoch(work)

    def epoch() -> None:
        nonlocal state
        batches = rng.permutation(len(x)).reshape(-1, w.BATCH)
        draws = rng.uniform(-1, 1, (*batches.shape, 5)).astype(np.float32)
        run = compile_epoch(work) if recompile else warm
        state = jax.block_until_ready(run(state, x, t, batches, draws))

    return w.Trainer(epoch, lambda rows: np.asarray(forward(work, state[0], rows).argmax(axis=1)))


def compile_epoch(work: w.Workload) -> Callable[..., Any]:
    def scanned(state: Any, x: Any, t: Any, batches: Any, draws: Any) -> Any:
        def body(state: Any, batch: Any) -> tuple[Any, None]:
            return step(work, state, x, t, *batch), None

        return jax.lax.scan(body, state, (batches, draws))[0]

    jitted_step = jax.jit(partial(step, work))

    def stepped(state: Any, x: Any, t: Any, batches: Any, draws: Any) -> Any:
        for batch in zip(batches, draws, strict=True):
            state = jitted_step(state, x, t, *batch)
        return state

    # On a CPU, XLA's convolutions are far slower inside a scan.
    return stepped if work.convolution else jax.jit(scanned)


def step(work: w.Workload, state: Any, x: Any, t: Any, rows: Any, draws: Any) -> Any:
    params, m, v, count = state
    batch = jax.vmap(warp)(x[rows], draws) if work.warp else x[rows]

    def loss(params: Any) -> Any:
        log_y = jax.nn.log_softmax(forward(work, params, batch))
        return -jnp.take_along_axis(log_y, t[rows][:, None], axis=1).mean()

    grads, count = jax.grad(loss)(params), count + 1
    if not work.adam:
        return jax.tree.map(lambda p, g: p - w.SGD_RATE * g, params, grads), m, v, count
    m = jax.tree.map(lambda m, g: 0.9 * m + 0.1 * g, m, grads)
    v = jax.tree.map(lambda v, g: 0.999 * v + 0.001 * g * g, v, grads)
    rate = w.ADAM_RATE * jnp.sqrt(1 - 0.999**count) / (1 - 0.9**count)
    params = jax.tree.map(lambda p, m, v: p - rate * m / (jnp.sqrt(v) + 1e-8), params, m, v)
    return params, m, v, count


def forward(work: w.Workload, params: Any, x: Any) -> Any:
    layers = list(zip(params[::2], params[1::2], strict=True))
    if work.convolution:
        (W, b), *layers = layers
        layout = ("NHWC", "HWIO", "NHWC")
        images = x.reshape(-1, 28, 28, 1)
        maps = jax.lax.conv_general_dilated(images, W, (1, 1), "VALID", dimension_numbers=layout)
        pooled = (maps + b).reshape(len(x), 12, 2, 12, 2, -1).max(axis=(2, 4))
        x = jax.nn.relu(pooled).reshape(len(x), -1)
    for W, b in layers[:-1]:
        x = jax.nn.relu(x @ W + b)
    W, b = layers[-1]
    return x @ W + b


def warp(row: Any, draws: Any) -> Any:
    dx, dy, wider, taller, turn = draws
    y, x = jnp.mgrid[:28, :28] - 13.5
    x = (x - w.DISTANCE * dx) / (1 + w.FACTOR * wider)
    y = (y - w.DISTANCE * dy) / (1 + w.FACTOR * taller)
    cos, sin = jnp.cos(jnp.radians(w.ANGLE * turn)), jnp.sin(jnp.radians(w.ANGLE * turn))
    points = [cos * y - sin * x + 13.5, cos * x + sin * y + 13.5]
    return map_coordinates(row.reshape(28, 28), points, order=1).ravel()
