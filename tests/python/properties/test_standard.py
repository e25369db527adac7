"""Where the array API standard asks more of the Python layer than the table gives."""

import longaxis as lx
import pytest


def test_a_mask_may_have_no_elements_along_any_axis() -> None:
    assert lx.ones((3, 4, 5))[lx.ones((3, 0), lx.bool)].shape == (0, 5)


@pytest.mark.parametrize("shape", [(2,), (3, 4, 0)])
def test_a_mask_that_does_not_fit_is_an_index_error(shape: tuple[int, ...]) -> None:
    with pytest.raises(IndexError, match="mask has shape"):
        lx.ones((3, 4))[lx.ones(shape, lx.bool)]


@pytest.mark.parametrize("k", [-(2**70), 2**70])
def test_any_integer_names_a_diagonal_of_eye(k: int) -> None:
    assert lx.eye(2, k=k).tolist() == [[0, 0], [0, 0]]
