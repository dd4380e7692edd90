"""The same training in other libraries, for `engine.py`.

The cost is cross-entropy, the only one that scikit-learn has for a sigmoid output.
"""

import os
import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import torch
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from bpengine.arrays import Matrix, Vector
from bpengine.step.network import Network

# One thread for JAX, which reads these at its first computation.
os.environ |= {"XLA_FLAGS": "--xla_cpu_multi_thread_eigen=false", "NPROC": "1"}
jax.config.update("jax_enable_x64", True)
torch.set_num_threads(1)
warnings.simplefilter("ignore", ConvergenceWarning)

# Trains each network from its start for so many epochs. Returns a row of parameters for each.
Learner = Callable[[int], Matrix]


class Problem(NamedTuple):
    networks: list[Network]
    x: Matrix
    y: Matrix
    batch_size: int
    learning_rate: float
    l2: float

    @property
    def batches(self) -> int:
        return len(self.x) // self.batch_size


def _layers(network: Network) -> list[tuple[Matrix, Vector]]:
    """Copies, with a column of weights per neuron, as the peers prefer."""
    return [(w.T.copy(), b.copy()) for w, b in zip(network.weights, network.biases, strict=True)]


def _flat(layers: Any) -> Vector:
    return np.concatenate([np.asarray(part).T.ravel() for layer in layers for part in layer])


def _last_z(layers: Any, hidden: Any, a: Any) -> Any:
    for w, b in layers[:-1]:
        a = hidden(a @ w + b)
    w, b = layers[-1]
    return a @ w + b


def with_jax(problem: Problem) -> Learner:
    """The whole run is one compiled call, and several seeds run side by side under vmap."""
    hidden = getattr(jax.nn, problem.networks[0].activations[0])
    shape = (problem.batches, problem.batch_size, -1)
    data = [jnp.asarray(part.reshape(shape)) for part in (problem.x, problem.y)]

    def step(layers: Any, batch: Any) -> Any:
        x, y = batch
        # Starting from δ = a − y spares JAX the cost's logarithms, as Backflow is spared them.
        z, backward = jax.vjp(lambda now: _last_z(now, hidden, x), layers)
        (gradient,) = backward((jax.nn.sigmoid(z) - y) / len(x))
        if problem.l2:
            gradient = [(gw + problem.l2 * w, gb) for (gw, gb), (w, _) in zip(gradient, layers, strict=True)]
        return jax.tree.map(lambda w, g: w - problem.learning_rate * g, layers, gradient), None

    def train(layers: Any, batches: Any, epochs: Any) -> Any:
        return jax.lax.fori_loop(0, epochs, lambda _, now: jax.lax.scan(step, now, batches)[0], layers)

    starts = [_layers(network) for network in problem.networks]
    if len(starts) == 1:
        one = jax.jit(train)
        return lambda epochs: _flat(one(starts[0], data, epochs))[None]
    many, stacked = jax.jit(jax.vmap(train, (0, None, None))), jax.tree.map(lambda *w: np.stack(w), *starts)

    def train_all(epochs: int) -> Matrix:
        ends = jax.device_get(many(stacked, data, epochs))
        return np.array([_flat((w[seed], b[seed]) for w, b in ends) for seed in range(len(starts))])

    return train_all


def with_scikit_learn(problem: Problem) -> Learner:
    y = problem.y.ravel() if problem.y.shape[1] == 1 else problem.y
    first = problem.networks[0]
    model = MLPClassifier(
        first.layers[1:-1],
        activation=first.activations[0].replace("sigmoid", "logistic"),
        solver="sgd",
        alpha=problem.l2 * problem.batch_size,
        momentum=0,
        batch_size=problem.batch_size,
        learning_rate_init=problem.learning_rate,
        shuffle=False,
        warm_start=True,
        max_iter=1,
        n_iter_no_change=10**9,
    ).fit(problem.x, y)

    def train(network: Network, epochs: int) -> Vector:
        model.coefs_, model.intercepts_ = map(list, zip(*_layers(network), strict=True))
        model.max_iter = epochs
        model.fit(problem.x, y)
        return _flat(zip(model.coefs_, model.intercepts_, strict=True))

    return lambda epochs: np.array([train(network, epochs) for network in problem.networks])


def with_pytorch(problem: Problem) -> Learner:
    hidden = getattr(torch, problem.networks[0].activations[0])
    xs, ys = (torch.from_numpy(part).split(problem.batch_size) for part in (problem.x, problem.y))

    def train(network: Network, epochs: int) -> Vector:
        layers = [[torch.tensor(part, requires_grad=True) for part in layer] for layer in _layers(network)]
        weights, biases = zip(*layers, strict=True)
        groups = [{"params": weights, "weight_decay": problem.l2}, {"params": biases}]
        optimiser = torch.optim.SGD(groups, problem.learning_rate)
        for x, y in list(zip(xs, ys, strict=True)) * epochs:
            optimiser.zero_grad()
            z = _last_z(layers, hidden, x)
            (torch.nn.functional.binary_cross_entropy_with_logits(z, y, reduction="sum") / len(x)).backward()
            optimiser.step()
        return _flat([part.detach() for part in layer] for layer in layers)

    return lambda epochs: np.array([train(network, epochs) for network in problem.networks])


def with_numpy(problem: Problem) -> Learner:
    """As one would write it by hand, for one activation and one cost."""
    functions: dict[str, tuple[Callable[[Matrix], Matrix], Callable[[Matrix], Any]]] = {
        "sigmoid": (lambda z: 1 / (1 + np.exp(-z)), lambda a: a * (1 - a)),
        "tanh": (np.tanh, lambda a: 1 - a * a),
        "relu": (lambda z: np.maximum(z, 0), lambda a: a > 0),
    }
    (hidden, slope), (sigmoid, _) = functions[problem.networks[0].activations[0]], functions["sigmoid"]
    xs, ys = (np.split(part, problem.batches) for part in (problem.x, problem.y))

    def train(network: Network, epochs: int) -> Vector:
        layers = _layers(network)
        for x, y in list(zip(xs, ys, strict=True)) * epochs:
            a = [x]
            for number, (w, b) in enumerate(layers, 1):
                a.append((sigmoid if number == len(layers) else hidden)(a[-1] @ w + b))
            delta = a.pop() - y
            for w, b in reversed(layers):
                w_gradient, b_gradient = a[-1].T @ delta / len(x), delta.mean(axis=0)
                if problem.l2:
                    w_gradient += problem.l2 * w
                if len(a) > 1:
                    delta = delta @ w.T * slope(a.pop())
                w -= problem.learning_rate * w_gradient
                b -= problem.learning_rate * b_gradient
        return _flat(layers)

    return lambda epochs: np.array([train(network, epochs) for network in problem.networks])


PEERS = {"JAX": with_jax, "scikit-learn": with_scikit_learn, "PyTorch": with_pytorch, "NumPy": with_numpy}
