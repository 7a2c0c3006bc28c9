import os
import platform
import shutil
import subprocess

import pytest


@pytest.mark.skipif(platform.machine() != "x86_64" or not shutil.which("qemu-x86_64"), reason="needs qemu-x86_64")
def test_a_processor_without_the_instructions_is_named():
    result = subprocess.run(["qemu-x86_64", "-cpu", "Nehalem", os.environ["LARMOR"], "plot", "--help"],
                            capture_output=True, text=True, timeout=300)
    if os.environ["LARMOR_USES_AVX"] == "1":
        assert result.returncode == 3 and "instructions avx, which this one lacks" in result.stderr
    else:
        assert result.returncode == 0
