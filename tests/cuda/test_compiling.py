"""NVIDIA's own compiler accepts the source. That takes no card."""

import ctypes
import re
from importlib import metadata

import pytest
from small_models import BOTH, CBOW, NOISE, STEPS, make_step

from ct2vec._backends.cuda.program import KERNEL, WIDEST, Program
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


def log_of(nvrtc, program):
    status, log = compile_for(nvrtc, f"sm_{program.capability}", program.source())
    assert (status, "warning" in log) == (0, False), log
    assert f"entry function '{KERNEL}' for 'sm_{program.capability}'" in log
    return log


@pytest.mark.parametrize(
    ("capability", "name"),
    [
        (75, "skipgram noise"),
        (90, "skipgram both"),
        (90, "positions with noise"),
        (86, "advantage"),
    ],
)
def test_usual_kernels_keep_their_rows_in_registers(nvrtc, capability, name):
    log = log_of(nvrtc, Program(STEPS[name], 200, False, capability))
    assert re.search(r"\b0 bytes spill stores", log), log


@pytest.mark.parametrize(
    ("step", "size"),
    [
        (make_step(BOTH, negative=core.MAX_NEGATIVE, window=2000, position_gain=4), 8),
        (make_step(CBOW, window=24, negative=core.MAX_NEGATIVE), 100),
        (make_step(**NOISE), WIDEST),
    ],
    ids=["the most targets and inputs", "the most shared memory", "the most dimensions"],
)
def test_far_settings_fit_a_card(nvrtc, step, size):
    log_of(nvrtc, Program(step, size, True, 90))
