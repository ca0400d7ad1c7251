"""The few sizes that graphs are run at, since oneDNN keeps kernels and weights for each."""

# There is no 2: MKL rounds a product of two rows unlike any other.
STEP_ROWS = (1, 4, 8, 16, 24, 32, 48, 64, 80, 96, 112, 128)
ENCODER_TOKENS = (16, 24, 32, 64, 128, 256, 384, 512)
# Sources are padded to whole vectors, so that sums over them round alike in any batch.
VECTOR = 16


def round_up(count: int, sizes: tuple[int, ...]) -> int:
    """Past the last size, to a multiple of it."""
    return next((size for size in sizes if size >= count), -(-count // sizes[-1]) * sizes[-1])
