"""Tests that need the program as a process of its own, or Python to read what it wrote."""

import json
import os
import signal
import subprocess

import pytest


class Program:
    def __init__(self, folder):
        self.folder = folder

    def command(self, deck, output, *flags, ranks=1):
        path = self.folder / f"{output}.yaml"
        path.write_text(json.dumps(deck, ensure_ascii=False))
        launcher = [os.environ["MPIEXEC"], "-n", str(ranks)] if ranks > 1 else []
        return [*launcher, os.environ["LARMOR"], "run", path, "--output", self.folder / output, *flags]

    def run(self, deck, output="out", *flags, ranks=1):
        subprocess.run(self.command(deck, output, *flags, ranks=ranks), check=True, timeout=300)
        return self.folder / output

    def start(self, deck, output, *flags, ranks=1):
        return subprocess.Popen(self.command(deck, output, *flags, ranks=ranks), stderr=subprocess.PIPE, text=True,
                                preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL))

    def plot(self, *arguments):
        return subprocess.run([os.environ["LARMOR"], "plot", *arguments], capture_output=True, text=True, timeout=300)


@pytest.fixture
def larmor(tmp_path):
    return Program(tmp_path)
