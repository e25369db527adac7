"""Windows on a device, with answers on both sides of 2^31 and 2^32."""

import longaxis as lx
import numpy as np
import pytest
from windows import FAR, PERIOD, assert_follows, planted


@pytest.mark.exhaustive
@pytest.mark.primitives("rolling")
def test_far_peaks_fill_their_own_windows(x):
    window = PERIOD + 9
    with planted(x, FAR, [255] * len(FAR)):
        peaks = lx.rolling(x, window, "max")
    assert_follows(
        peaks, lambda i: 250 + 5 * (np.searchsorted(FAR, i) < np.searchsorted(FAR, i + window))
    )
