"""The forward and the backward pass, and many steps of them."""

import numpy as np

from bpengine import equations
from bpengine.activations import activate
from bpengine.compiled import compiled
from bpengine.costs import CROSS_ENTROPY, SQUARED, sample_costs


@compiled
def views(sizes, flat):
    weights, biases, start = [], [], 0
    for layer in range(len(sizes) - 1):
        end = start + sizes[layer] * sizes[layer + 1]
        weights.append(flat[start:end].reshape(sizes[layer + 1], sizes[layer]))
        start = end + sizes[layer + 1]
        biases.append(flat[end:start])
    return weights, biases


@compiled
def forward(sizes, kinds, parameters, x):
    w, b = views(sizes, parameters)
    z, a, slope = [], [x], []
    for layer in range(len(kinds)):
        z.append(equations.weighted_sum(w[layer], a[layer], b[layer]))
        activation, its_slope = activate(kinds[layer], z[layer])
        a.append(activation)
        slope.append(its_slope)
    return z, a, slope


@compiled
def one_step(sizes, kinds, parameters, previous, x, y, cost, eta, mu, l1, l2, train_biases):
    z, a, slope = forward(sizes, kinds, parameters, x)
    w, b = views(sizes, parameters)
    arriving = [(a[-1] - y) * (2.0 if cost == SQUARED else 1.0)]
    delta = [arriving[0] if cost == CROSS_ENTROPY else equations.output_error(arriving[0], slope[-1])]
    for layer in range(len(kinds) - 2, -1, -1):
        back, error = equations.hidden_error(w[layer + 1], delta[0], slope[layer])
        arriving.insert(0, back)
        delta.insert(0, error)
    gradient = np.empty_like(parameters)
    gw, gb = views(sizes, gradient)
    pw, pb = views(sizes, previous)
    for layer in range(len(kinds)):
        gw[layer][:] = equations.weight_gradient(delta[layer], a[layer])
        gb[layer][:] = equations.bias_gradient(delta[layer])
        flat = pw[layer].ravel()
        flat[:] = equations.change(w[layer].ravel(), gw[layer].ravel(), flat, eta, mu, l1, l2)
        pb[layer][:] = equations.change(b[layer], gb[layer], pb[layer], eta, mu, 0.0, 0.0) * train_biases
    parameters += previous
    return z, a, slope, arriving, delta, gradient


@compiled
def order(samples, shuffle, seed, epoch):
    result = np.arange(samples)
    state = np.uint64(seed) * np.uint64(0xD1342543DE82EF95) + np.uint64(epoch) * np.uint64(0xA0761D6478BD642F)
    for last in range(samples - 1 if shuffle else 0, 0, -1):
        state += np.uint64(0x9E3779B97F4A7C15)
        mixed = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        other = np.int64(((mixed >> np.uint64(32)) * np.uint64(last + 1)) >> np.uint64(32))
        result[last], result[other] = result[other], result[last]
    return result


@compiled
def costs_and_outputs(sizes, kinds, parameters, x, y, cost):
    z, a, _ = forward(sizes, kinds, parameters, x)
    return sample_costs(cost, kinds[-1], z[-1], a[-1], y), a[-1]


@compiled
def many_steps(
    sizes,
    kinds,
    parameters,
    previous,
    x,
    y,
    cost,
    eta,
    mu,
    l1,
    l2,
    train_biases,
    batch,
    shuffle,
    seed,
    epoch,
    offset,
    steps,
    target,
):
    rows = order(len(x), shuffle, seed, epoch)
    for step in range(steps):
        chosen = rows[offset : offset + batch]
        one_step(
            sizes, kinds, parameters, previous, x[chosen], y[chosen], cost, eta, mu, l1, l2, train_biases
        )
        offset += len(chosen)
        if offset == len(x):
            epoch, offset = epoch + 1, 0
            rows = order(len(x), shuffle, seed, epoch)
            if target >= 0 and costs_and_outputs(sizes, kinds, parameters, x, y, cost)[0].mean() <= target:
                return step + 1, epoch, offset, True
    return steps, epoch, offset, False
