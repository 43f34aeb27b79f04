"""The doctest programs."""

import os

import pytest
from harness import built, run_doctest


@pytest.mark.parametrize("name", ["CORE", "INJECTION", "MEMORY", "EXPECTED", "LOCATE", "TRACE"])
def test_program(name):
    if name == "MEMORY" and os.environ["SANITIZER"] == "thread":
        pytest.skip("ThreadSanitizer has its own operator new")
    run_doctest(built(f"{name}_TEST"), timeout=300)
