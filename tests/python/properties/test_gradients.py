"""Every gradient against finite differences, on arguments from the operator's record."""

import math

import longaxis as lx
import numpy as np
import pytest
from devices import on_device
from dtypes import FLOAT16, FLOAT32, FLOAT64, TO_LONGAXIS, is_float
from harness import Call
from longaxis._operators import DIFFERENTIABLE
from memory import to_longaxis, to_numpy
from records import RECORDS

SMALL_SHAPES = [(), (1,), (7,), (3, 3), (3, 5), (4, 1, 5), (2, 3, 4), (2, 3, 2, 3)]
SHAPES = [*SMALL_SHAPES, (0,), (3, 0), (300,), (70, 5), (4, 90), (3, 40, 3)]
STEP = 1e-6


def _is_variable(value):
    return isinstance(value, np.ndarray) and is_float(value.dtype)


class Problem:
    """A call whose float arrays are variables, with distinct values in the record's domain."""

    def __init__(self, draw, name, shape):
        self.name, self.draw, self.record = name, draw, RECORDS[name]
        self.variables = []
        made = (self.record.make_smooth or self.record.make)(draw, shape, FLOAT64)
        self.arguments = {key: self._smooth(key, value) for key, value in made.items()}
        if self.arguments.get("skip") is not None:
            self.arguments["skip"] = math.nan
            self.variables[0][draw.numpy.random(self.variables[0].shape) < 0.2] = math.nan
        self.is_valid = self.variables and isinstance(
            Call(draw, name, self.arguments).expected(), tuple
        )

    def _smooth(self, key, value):
        if key in self.record.constants:
            return value
        if isinstance(value, list):
            return [self._smooth(key, each) for each in value]
        if isinstance(value, np.dtype):
            return FLOAT64
        if isinstance(value, float) and (key in ("a", "b") or not abs(value) < 1e3):
            return self.draw.uniform(*self.record.domain)
        if not _is_variable(value):
            if key in ("a", "b") and self.record.domain[0] > 0:  # integers must be in it too
                return np.full_like(value, 2) if isinstance(value, np.ndarray) else 2
            return value
        low, high = self.record.domain
        places = self.draw.numpy.permutation(value.size) + self.draw.numpy.uniform(
            0.2, 0.8, value.size
        )
        drawn = (low + (high - low) * places / value.size).reshape(value.shape)
        conditioned = self.record.conditioned
        self.variables.append(conditioned(key, drawn) if conditioned else drawn)
        return self.variables[-1]

    def run(self, arrays):
        """The float results, with these arrays for the variables."""
        standing_in = {id(x): array for x, array in zip(self.variables, arrays, strict=True)}

        def passed(value):
            if isinstance(value, list):
                return [passed(each) for each in value]
            if isinstance(value, np.ndarray):
                return standing_in[id(value)] if id(value) in standing_in else on_device(value)
            return TO_LONGAXIS[value] if isinstance(value, np.dtype) else value

        results = getattr(lx._operators, self.name)(
            **{key: passed(value) for key, value in self.arguments.items()}
        )
        results = results if isinstance(results, tuple | list) else [results]
        return [y for y in results if "float" in y.dtype.name]

    def gradients(self, values, place, weights):
        """Of the weighted sum of one result."""
        tracked = [lx.track(on_device(x)) for x in values]
        y = self.run(tracked)[place]
        found = lx.grad(y, tracked, lx.to_device(to_longaxis(weights), y.device))
        assert [(g.shape, g.dtype, g.device) for g in found] == [
            (x.shape, x.dtype, x.device) for x in tracked
        ]
        return [to_numpy(g).astype(FLOAT64) for g in found]

    def __repr__(self):
        return f"{self.name}({self.arguments})"


def _problems(draw, name, shapes):
    """Each with one of its results to differentiate, and weights for that."""
    valid = [problem for shape in shapes if (problem := Problem(draw, name, shape)).is_valid]
    assert len(valid) >= len(shapes) // 3
    for problem in valid:
        if results := problem.run([on_device(x) for x in problem.variables]):
            place = draw.randrange(len(results))
            yield problem, place, np.asarray(draw.numpy.uniform(-1, 1, results[place].shape))


@pytest.mark.parametrize("name", DIFFERENTIABLE)
def test_the_gradient_matches_finite_differences(draw, name):
    for problem, place, weights in _problems(draw, name, SHAPES * 2):
        gradients = problem.gradients(problem.variables, place, weights)
        for x, gradient in zip(problem.variables, gradients, strict=True):
            direction = draw.numpy.uniform(-1, 1, x.shape)
            above, below = (
                to_numpy(
                    problem.run(
                        [
                            on_device(x + h * direction if each is x else each)
                            for each in problem.variables
                        ]
                    )[place]
                )
                for h in (STEP, -STEP)
            )
            # A result that is not finite, such as the mean of nothing, has no slope to compare.
            known = np.isfinite(above) & np.isfinite(below)
            if not known.all():
                weights = np.asarray(weights * known)
                gradient = problem.gradients(problem.variables, place, weights)[
                    [id(each) for each in problem.variables].index(id(x))
                ]
            slope = np.sum(((above - below) * weights)[known]) / (2 * STEP)
            rounding = np.sum(abs(above[known])) * 2.0**-50 / STEP
            terms = gradient * direction
            assert abs(terms.sum() - slope) <= 1e-6 * abs(terms).sum() + rounding, problem


@pytest.mark.parametrize("name", DIFFERENTIABLE)
def test_a_narrow_gradient_is_close_to_the_float64_one(draw, name):
    for problem, place, weights in _problems(draw, name, SMALL_SHAPES):
        dtype, tolerance = draw.choice([(FLOAT32, 1e-4), (FLOAT16, 3e-2)])
        narrow = [x.astype(dtype) for x in problem.variables]
        wanted = problem.gradients([x.astype(FLOAT64) for x in narrow], place, weights)
        for found, wide in zip(problem.gradients(narrow, place, weights), wanted, strict=True):
            scale = max(abs(wide[np.isfinite(wide)]).max(initial=0), 0.1)
            if scale < np.finfo(dtype).max / 100:
                np.testing.assert_allclose(found, wide, 0, tolerance * scale, err_msg=repr(problem))


@pytest.mark.parametrize("dtype", [FLOAT16, FLOAT32], ids=str)
def test_clip_gives_x_the_gradient_at_a_tie_with_a_rounded_bound(dtype):
    """Rounding leaves one element above its exact bound, and the other below."""
    x = lx.track(on_device(np.array([0.1, -0.1], dtype)))
    bound = lx.track(on_device([0.1, -0.1]))
    for side in ("min", "max"):
        gradients = lx.grad(lx.clip(x, **{side: bound}), [x, bound])
        assert [g.tolist() for g in gradients] == [[1, 1], [0, 0]]


def test_clip_rounds_a_number_to_the_dtype_of_x_for_every_gradient():
    """float16 would round the upper bound up to the lower one, which it really overrules."""
    x, low = on_device([0.0]), lx.track(on_device(np.ones(1, FLOAT16)))
    assert lx.grad(lx.clip(x, low, 1 - 2.0**-20), [low])[0].tolist() == [0]
