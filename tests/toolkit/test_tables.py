"""The tables against the vendors' headers in TOOLKIT_FLAGS, as the compiler reads them."""

import os
import re
import shlex

from harness import Case, built, run

# In the order of GpucheckLibrary.
LIBRARIES = [
    ("cuda_runtime_api.h", "cudaSuccess"), ("cuda.h", "CUDA_SUCCESS"), ("cublas_v2.h", "CUBLAS_STATUS_SUCCESS"),
    ("cufft.h", "CUFFT_SUCCESS"), ("cusparse.h", "CUSPARSE_STATUS_SUCCESS"), ("curand.h", "CURAND_STATUS_SUCCESS"),
    ("cusolverDn.h", "CUSOLVER_STATUS_SUCCESS"), ("nvrtc.h", "NVRTC_SUCCESS"), ("cudnn.h", "CUDNN_STATUS_SUCCESS"),
    ("nccl.h", "ncclSuccess"), ("nppdefs.h", "NPP_NO_ERROR"), ("nvjpeg.h", "NVJPEG_STATUS_SUCCESS"),
    ("nvJitLink.h", "NVJITLINK_SUCCESS"), ("nvml.h", "NVML_SUCCESS"),
]


class Tables(Case):
    def compare(self, number, header, success):
        result = run("cc", *shlex.split(os.environ["TOOLKIT_FLAGS"]), "-E", "-P", "-x", "c", "-", stdin=None, input=f"#include <{header}>")
        if result.returncode != 0 and header in ("cudnn.h", "nccl.h", "nppdefs.h", "nvjpeg.h", "nvJitLink.h", "nvml.h"):
            self.skipTest(f"no {header}")
        body = re.search(r"enum\s*\w*\s*\{([^}]*\b" + success + r"\b[^}]*)\}", result.stdout)[1]
        values, number_before = {}, -1
        for item in filter(str.strip, body.split(",")):
            name, value = re.fullmatch(r"\s*(\w+)[^=]*(?:=\s*(-?\w+)\s*)?", item).groups()
            values[name] = number_before = number_before + 1 if value is None else values[value] if value in values else int(value, 0)
        values.pop("ncclNumResults", None)  # a count, not a status

        ours = self.succeed(built("NAMES"), str(number), *map(str, values.values())).stdout.splitlines()
        for (name, value), our_name in zip(values.items(), ours, strict=True):
            # A deprecated name may share its number with the current one.
            self.assertEqual(values.get(our_name), value, f"{name} ({value}) is {our_name} in the table")


for index, (file, first) in enumerate(LIBRARIES, 1):
    setattr(Tables, "test_" + file[:-2], lambda self, row=(index, file, first): self.compare(*row))
