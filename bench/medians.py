"""Usage: medians.py COMMAND... Prints the command's output with each number as its median over several processes.

From one process to the next, two identical builds differ by 20 ns a launch either way, so one proves little.
"""

import re
import subprocess
import sys
from statistics import median_low

PROCESSES = 7
NUMBER = re.compile(r"([-+]?\d+(?:\.\d+)?)")


def medians(outputs: list[str]) -> str:
    # With a group in the pattern, the numbers are the parts at odd places.
    columns = zip(*(NUMBER.split(output) for output in outputs), strict=True)
    return "".join(middle(parts) if place % 2 else parts[0] for place, parts in enumerate(columns))


def middle(numbers: tuple[str, ...]) -> str:
    return median_low([(float(number), number) for number in numbers])[1]


if __name__ == "__main__":
    print(medians([subprocess.check_output(sys.argv[1:], text=True) for _ in range(PROCESSES)]), end="")
