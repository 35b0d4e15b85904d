"""Read IDX, the file format of MNIST.

A file is a magic number (bytes 0, 0, 8 for "unsigned bytes", then the number of axes), the length
of each axis as a big-endian 32-bit integer, and the values in row-major order.
"""

import gzip
import math
import struct
import zlib
from io import BufferedIOBase
from pathlib import Path

import numpy as np

from ..nn.types import Array

MAX_VALUES = 600_000_000  # 2.4 GB as float32; the largest part of EMNIST has 547 million
GZIP_MAGIC = b"\x1f\x8b"
CHUNK = 1 << 20


def read_idx(path: str | Path, ndim: int) -> Array:
    """Return the uint8 array with `ndim` axes in an IDX file, gzipped or not."""
    with Path(path).open("rb") as file:
        # Browsers unpack a download and keep its .gz name, so the content decides.
        stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(GZIP_MAGIC) else file
        try:
            return _read_values(stream, _read_shape(stream, ndim))
        except EOFError:
            raise ValueError(f"{path} is truncated. Download it again.") from None
        except (gzip.BadGzipFile, zlib.error) as error:
            raise ValueError(f"{path} is a damaged gzip file ({error}).") from None
        except ValueError as error:
            raise ValueError(f"{path} {error}") from None


def _read_shape(stream: BufferedIOBase, ndim: int) -> tuple[int, ...]:
    magic, expected = stream.read(4), bytes([0, 0, 8, ndim])
    if magic != expected:
        raise ValueError(_describe_stranger(magic + stream.read(256), expected))
    lengths = stream.read(4 * ndim)
    if len(lengths) < 4 * ndim:
        raise EOFError
    shape = struct.unpack(f">{ndim}I", lengths)
    if 0 in shape:
        raise ValueError(f"holds no data: its header gives the shape {shape}.")
    if math.prod(shape) > MAX_VALUES:
        raise ValueError(
            f"is too large: its header gives the shape {shape}, "
            f"and the limit is {MAX_VALUES:,} values in one file."
        )
    return shape


def _describe_stranger(start: bytes, expected: bytes) -> str:
    """Say what a file is that begins with `start` instead of the `expected` magic number."""
    if not start:
        return "is empty. Download it again."
    if expected.startswith(start):
        return "is truncated. Download it again."
    if start.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
        return "is a web page (HTML), not data: the download failed. Download it again."
    if start.startswith(b"version https://git-lfs"):
        return "is a Git LFS pointer, not data. Run `git lfs pull` in its repository."
    if start.startswith((GZIP_MAGIC, b"PK")):
        return "is an archive that holds another file. Unpack it first."
    return (
        f"has the wrong magic number: 0x{start[:4].hex()}, not 0x{expected.hex()} "
        "(MNIST's images start with 0x00000803 and its labels with 0x00000801)."
    )


def _read_values(stream: BufferedIOBase, shape: tuple[int, ...]) -> Array:
    """Read no more than the header promises, however far the stream would unpack."""
    values = np.empty(math.prod(shape), np.uint8)
    filled = 0
    while count := stream.readinto(values.data[filled : filled + CHUNK]):
        filled += count
    if filled < values.size:
        raise ValueError(
            f"is truncated: it holds {filled:,} of {values.size:,} values. Download it again."
        )
    if stream.read(1):  # reaching the end also makes gzip verify its checksum
        raise ValueError(
            f"is damaged: it holds more than the {values.size:,} values in its header."
        )
    return values.reshape(shape)
