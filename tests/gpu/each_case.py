"""Runs each doctest case of a program in a process of its own. Exits 77, which meson shows as SKIP, without a GPU."""

import os
import subprocess
import sys

from harness import SKIP, has_gpu


def main() -> int:
    program, *needs = sys.argv[1:]
    if not has_gpu():
        print("skipped: no GPU")
        return SKIP
    if "other-cublas" in needs:
        if "GPUCHECK_TEST_OTHER_CUBLAS" not in os.environ:
            print("skipped: set GPUCHECK_TEST_OTHER_CUBLAS to a directory with only the libcublas of another release")
            return SKIP
        os.environ["LD_LIBRARY_PATH"] = f"{os.environ['GPUCHECK_TEST_OTHER_CUBLAS']}:{os.environ.get('LD_LIBRARY_PATH', '')}"

    listing = subprocess.check_output([program, "--list-test-cases"], text=True)
    cases = [line for line in listing.splitlines() if line.isidentifier()]
    failed = 0
    for case in cases:
        result = subprocess.run([program, f"--test-case={case}"], capture_output=True, text=True, timeout=90)
        print("ok  " if result.returncode == 0 else "FAIL", case)
        if result.returncode != 0:
            failed += 1
            print(result.returncode, result.stdout, result.stderr)
    return 1 if failed or not cases else 0


sys.exit(main())
