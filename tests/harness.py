"""What the process-level tests share. meson passes the paths of the programs in the environment."""

import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
SKIP = 77
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def has_gpu() -> bool:
    return bool(shutil.which("nvidia-smi")) and "GPU" in subprocess.getoutput("nvidia-smi -L")


def built(name: str) -> str:
    if name not in os.environ:
        raise unittest.SkipTest(f"{name} was not built")
    return os.environ[name]


def run(*command: str | Path, env: dict[str, str] | None = None, **options: Any) -> subprocess.CompletedProcess[str]:
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("GPUCHECK_") and k != "NO_COLOR"}
    defaults = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "stdin": subprocess.DEVNULL, "timeout": 120}
    return subprocess.run(command, env=inherited | (env or {}), encoding="utf-8", errors="surrogateescape", **defaults | options)


def reports(text: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in text.split("\n") if line.startswith("{")]


JSON = {"GPUCHECK_REPORT": "json"}


class Case(unittest.TestCase):
    def setUp(self) -> None:
        directory = tempfile.TemporaryDirectory()
        self.addCleanup(directory.cleanup)
        self.scratch = Path(directory.name)

    def succeed(self, *command: str | Path, **options: Any) -> subprocess.CompletedProcess[str]:
        result = run(*command, **options)
        self.assertEqual(result.returncode, 0, f"{command}\n{result.stdout}\n{result.stderr}")
        return result


def main(needs_gpu: bool = False) -> None:
    """Prints TAP, so that meson counts and shows each skipped test."""
    suite = unittest.defaultTestLoader.loadTestsFromModule(sys.modules["__main__"])
    tests = [test for group in suite for test in group if all(word in test.id() for word in sys.argv[1:])]
    if needs_gpu and not has_gpu():
        print("1..0 # SKIP no GPU")
        return
    print(f"1..{len(tests)}")
    failed = False
    for number, test in enumerate(tests, 1):
        result = test.run(unittest.TestResult())
        problems = result.errors + result.failures
        skip = f" # SKIP {result.skipped[0][1]}" if result.skipped and not problems else ""
        print(f"{'not ok' if problems else 'ok'} {number} {test.id().split('.')[-1]}{skip}", flush=True)
        for case, trace in problems:
            failed = True
            print(case, trace, file=sys.stderr)
    sys.exit(1 if failed else 0)
