"""Quick samples of the long checks in verification/."""

import os

import pytest

import random_fronts
import sharpness


@pytest.mark.parametrize("seed", [2, 4, 8, 15, 19, 20, 25, 29, 30, 37, 51, 77])
def test_a_random_front_keeps_its_laws(seed, tmp_path):
    holds, line = random_fronts.judge(seed, [os.environ["LARMOR"]], tmp_path, 300)
    assert holds, line


@pytest.mark.parametrize("name", sharpness.TUBES)
def test_fronts_are_as_sharp_as_by_finite_volumes(name):
    finite_volumes, first_order, *higher_orders = sharpness.errors(os.environ["LARMOR"], sharpness.TUBES[name])
    assert max(higher_orders) < min(finite_volumes, first_order)
