"""Text as arrays of code points, so that NumPy does the per-character work."""

import numpy as np


def code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype=np.uint32)


NEWLINE = ord("\n")
SENTENCE_ENDS = code_points(".!?…。！？؟।")
