"""Copies a recording with its snapshots and index left out, and prints how many snapshots it had.

It goes by docs/recording.md alone, so it tests that page too.
"""

import ctypes
import struct
import sys

xxh3 = ctypes.CDLL("libxxhash.so.0").XXH3_64bits_withSeed
xxh3.argtypes = [ctypes.c_char_p, ctypes.c_size_t, ctypes.c_uint64]
xxh3.restype = ctypes.c_uint64

with open(sys.argv[1], "rb") as source, open(sys.argv[2], "wb") as copy:
    copy.write(source.read(24))
    snapshots = 0
    while header := source.read(48):
        kind, _, _, packed_size = struct.unpack("<4Q", header[:32])
        content = source.read(packed_size)
        snapshots += kind == 3
        if kind < 3:
            checksum = xxh3(header[:40], 40, copy.tell())
            copy.write(header[:40] + struct.pack("<Q", checksum) + content)
print(snapshots)
