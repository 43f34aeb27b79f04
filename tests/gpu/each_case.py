"""Usage: each_case.py PROGRAM [CASE VARIABLE]. Exits 77, which meson shows as SKIP, without a GPU.

Runs each doctest case in a process of its own; or one case, with the directory in VARIABLE first on the library path.
"""

import os
import subprocess
import sys

from harness import SKIP, has_gpu


def main() -> int:
    program, *only = sys.argv[1:]
    if not has_gpu():
        print("skipped: no GPU")
        return SKIP
    listing = subprocess.check_output([program, "--list-test-cases"], text=True)
    cases = [line for line in listing.splitlines() if line.isidentifier()]
    if only:
        case, variable = only
        if variable not in os.environ:
            print(f"skipped: {variable} is not set; see docs/testing.md")
            return SKIP
        cases = [case] if case in cases else []
        os.environ["LD_LIBRARY_PATH"] = f"{os.environ[variable]}:{os.environ.get('LD_LIBRARY_PATH', '')}"

    failed = 0
    for case in cases:
        result = subprocess.run([program, f"--test-case={case}"], capture_output=True, text=True, timeout=90)
        print("ok  " if result.returncode == 0 else "FAIL", case)
        if result.returncode != 0:
            failed += 1
            print(result.returncode, result.stdout, result.stderr)
    return 1 if failed or not cases else 0


sys.exit(main())
