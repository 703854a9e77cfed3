"""Which GPU, if any, a worker uses. A device is written `cpu` or `cuda:N`."""

import ctypes
import sys

from notecoder.errors import UserError

CPU = "cpu"


class CudaUnavailable(UserError):
    def __init__(self, cause: str) -> None:
        super().__init__(f"CUDA cannot be used: {cause}.")


def gpu_number(device: str) -> int:
    return int(device.removeprefix("cuda:"))


def gpu_for(wanted: str, worker: int, gpus: int) -> str:
    """`cuda:N` puts every worker on that GPU. `cuda` and `auto` deal the GPUs out in turn."""
    number = gpu_number(wanted) if ":" in wanted else worker % gpus
    if number >= gpus:
        raise CudaUnavailable(f"there is no {wanted}, as the last GPU is cuda:{gpus - 1}")
    return f"cuda:{number}"


def count_gpus() -> int:
    """At least 1. Asks the driver, since onnxruntime lists CUDA on a machine with no GPU."""
    try:
        driver = ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        raise CudaUnavailable("no NVIDIA driver is installed") from None
    count = ctypes.c_int()
    status = driver.cuInit(0) or driver.cuDeviceGetCount(ctypes.byref(count))
    if status or not count.value:
        raise CudaUnavailable(f"the NVIDIA driver finds no GPU (CUDA status {status})")
    return count.value
