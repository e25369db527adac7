"""One measurement of a chain, in a process of its own."""

import importlib
import json
import os
import sys
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import Any

import longaxis as lx
import numpy as np
from chains import CHAINS, Call, Chain, make_input
from measure import Measurement, output_of, timed

PEERS = ("NumPy", "PyTorch", "torch.compile", "jax.jit", "numexpr")
REUSED_LENGTH = 2**24


def _use_one_result_often(x: lx.Array) -> lx.Array:
    y = lx.exp(x)
    return lx.stack([lx.sum(y * use) for use in range(100)])


def _iterate(x: lx.Array) -> lx.Array:
    for _ in range(1000):
        x = (x + x) * 0.5
    return x


def _keep_masks(x: lx.Array) -> lx.Array:
    masks = [lx.uniform(x.shape, dtype=x.dtype, seed=seed) > 0.5 for seed in range(40)]
    return lx.stack([lx.sum(mask) for mask in masks])


REUSES: dict[str, Callable[[lx.Array], lx.Array]] = {
    "100 uses of one exp(x)": _use_one_result_often,
    "1,000 steps of x = (x + x) * .5": _iterate,
    "the masks of 40 dropped arrays": _keep_masks,
}


def measure_chain(name: str, library: str, **variables: str) -> Measurement:
    python = os.environ["JAX_PYTHON"] if library == "jax.jit" else sys.executable
    return Measurement(**json.loads(output_of(python, [__file__, name, library], variables)))


def _ready(chain: Chain, peer: str, inputs: list[Any]) -> tuple[Call, list[Any]]:
    """A peer's form of the chain, and NumPy's inputs in that peer's own memory."""
    if peer == "NumPy":
        return partial(chain.call, np), inputs
    if peer == "numexpr":
        named = dict(zip(chain.inputs, inputs, strict=True))
        known = named | {"half": np.float32(0.5)}
        numexpr = importlib.import_module("numexpr")

        def evaluate(formula: str, **more: Any) -> Any:
            return numexpr.evaluate(formula, known | more)

        return partial(chain.numexpr, np, evaluate, **named), []
    if peer == "jax.jit":
        jax = importlib.import_module("jax")
        jax.config.update("jax_enable_x64", True)  # or its counts would have 32 bits
        traced = jax.jit(partial(chain.call, jax.numpy))
        return lambda *given: traced(*given).block_until_ready(), list(map(jax.numpy.array, inputs))
    torch = importlib.import_module("torch")

    def call(*given: Any) -> Any:
        return chain.call(torch, *given)

    tensors = [torch.from_numpy(x).clone() for x in inputs]
    return torch.compile(call) if peer == "torch.compile" else call, tensors


def _measure(name: str, library: str) -> Measurement:
    if name in REUSES:
        return timed(REUSES[name], [lx.uniform(REUSED_LENGTH, dtype=lx.float32, seed=1)])
    chain = CHAINS[name]
    inputs = [make_input(letter) for letter in chain.inputs]
    if library == "longaxis":
        return timed(partial(chain.call, lx), inputs)
    call, own = _ready(chain, library, [np.from_dlpack(lx.lazy(x)).copy() for x in inputs])
    first = np.asarray(call(*own))  # which compiles it
    if library == "PyTorch":
        # Its float32 sums are the less exact, and a tie in them may fall another way.
        ours = np.from_dlpack(chain.call(lx, *inputs))
        assert np.isclose(ours, first, rtol=1e-4, atol=1e-4).mean() > 0.999, "the results differ"
    del first, inputs
    return timed(call, own)


if __name__ == "__main__":
    print(json.dumps(asdict(_measure(*sys.argv[1:]))))
