"""NVIDIA's own compiler accepts the source. That takes no GPU."""

import ctypes
import re
from importlib import metadata

import pytest

from ct2vec._backends.cuda import kernel
from ct2vec._core import train as core

# Those that CuPy 14 gives it, less the folders of headers.
OPTIONS = ["--std=c++17", "-ftz=true", "--device-as-default-execution-space"]


@pytest.fixture(scope="module")
def nvrtc():
    try:
        package = metadata.distribution("nvidia-cuda-nvrtc-cu12")
        return ctypes.CDLL(package.locate_file("nvidia/cuda_nvrtc/lib/libnvrtc.so.12"))
    except (metadata.PackageNotFoundError, OSError):
        pytest.skip("needs NVRTC, from the package nvidia-cuda-nvrtc-cu12 for Linux")


def compile_for(nvrtc, architecture, source):
    """The compiler's status, and its log."""
    program, length = ctypes.c_void_p(), ctypes.c_size_t()
    assert not nvrtc.nvrtcCreateProgram(ctypes.byref(program), source.encode(), None, 0, None, None)
    options = [each.encode() for each in (*OPTIONS, f"-arch={architecture}", "--ptxas-options=-v")]
    status = nvrtc.nvrtcCompileProgram(
        program, len(options), (ctypes.c_char_p * len(options))(*options)
    )
    nvrtc.nvrtcGetProgramLogSize(program, ctypes.byref(length))
    nvrtc.nvrtcGetProgramLog(program, log := ctypes.create_string_buffer(length.value))
    nvrtc.nvrtcDestroyProgram(ctypes.byref(program))
    return status, log.value.decode()


@pytest.mark.parametrize(
    ("architecture", "negative"),
    [("sm_75", 5), ("sm_90", 5), ("sm_75", core.MAX_NEGATIVE)],
    ids=["Turing", "Hopper", "Turing with the most negatives"],
)
def test_the_kernel_compiles_and_keeps_its_sums_in_registers(nvrtc, architecture, negative):
    status, log = compile_for(nvrtc, architecture, kernel.source(negative))
    assert (status, "warning" in log) == (0, False), log
    assert f"entry function '{kernel.NAME}' for '{architecture}'" in log
    assert re.search(r"\b0 bytes stack frame, 0 bytes spill stores", log), log
