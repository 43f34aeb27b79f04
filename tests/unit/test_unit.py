"""The doctest programs."""

import os

import pytest
from harness import built, run_doctest


@pytest.mark.parametrize("name", ["CORE", "INJECTION", "MEMORY", "EXPECTED", "LOCATE", "TRACE"])
def test_program(name):
    if name in ("CORE", "MEMORY", "EXPECTED") and os.environ["SANITIZER"] == "thread":
        pytest.skip("ThreadSanitizer has nothing to find in one thread")
    run_doctest(built(f"{name}_TEST"), timeout=300)
