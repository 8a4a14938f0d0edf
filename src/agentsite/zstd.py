"""Zstandard, which joined the standard library in Python 3.14."""

import sys

if sys.version_info >= (3, 14):
    from compression.zstd import CompressionParameter, ZstdError, ZstdFile, compress, decompress
else:
    from backports.zstd import CompressionParameter, ZstdError, ZstdFile, compress, decompress

__all__ = ["CompressionParameter", "ZstdError", "ZstdFile", "compress", "decompress"]
