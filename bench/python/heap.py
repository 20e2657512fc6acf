import ctypes
import gc


def live_bytes() -> int:
    """All that Python, Rust and C hold. It needs glibc, and PYTHONMALLOC=malloc."""

    class Totals(ctypes.Structure):
        _fields_ = [("words", ctypes.c_size_t * 10)]

    gc.collect()
    mallinfo2 = ctypes.CDLL(None).mallinfo2
    mallinfo2.restype = Totals
    words = mallinfo2().words
    mapped, in_use = words[4], words[7]
    return int(mapped + in_use)
