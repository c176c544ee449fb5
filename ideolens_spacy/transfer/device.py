"""Where the translation model and the encoder run."""

from thinc.api import require_gpu

from ..errors import IdeoLensError


def use_gpu(gpu_id: int) -> None:
    if gpu_id >= 0:
        try:
            require_gpu(gpu_id)
        except (ValueError, RuntimeError) as error:
            raise IdeoLensError(f"--gpu-id {gpu_id}: {error}") from None
