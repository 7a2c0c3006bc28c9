"""A quick sample of the random decks in verification/."""

import os

import pytest

import random_decks


# In 6351, light that starts at zero fades from the probe of the rates until its size underflows.
@pytest.mark.parametrize("seed", [*range(12), 6351])
def test_a_random_deck_agrees_with_itself(seed, tmp_path):
    cores = random_decks.Cores(1)
    verdict, line = random_decks.judge(seed, os.environ["LARMOR"], os.environ["MPIEXEC"], tmp_path, cores)
    assert verdict == "right", line
