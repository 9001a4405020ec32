"""Checks, with NumPy and safetensors, the files that peer_spec.lua wrote: peer.py CHECK FOLDER."""

import json
import struct
import sys
import zipfile
import zlib
from pathlib import Path

import numpy as np
import safetensors
import safetensors.numpy

TYPES = {"f32": "f4", "f64": "f8", "i32": "i4", "i64": "i8", "u8": "u1", "bool": "b1"}
TYPES |= {"c64": "c8", "c128": "c16"}


def expected(name):
    values = np.arange(24).reshape(2, 3, 4)
    return (values * (1 - 2j) if name[0] == "c" else values).astype(TYPES[name])[:, ::-1, ::2]


def check_equal(found, wanted):
    np.testing.assert_array_equal(found, wanted, strict=True)


def check_npy(folder):
    for name, code in TYPES.items():
        for order in "CF":
            for byte_order, mark in (("little", "<"), ("big", ">")):
                found = np.load(folder / f"{name}-{order}-{byte_order}.npy")
                check_equal(found, expected(name).astype(mark + code))
                assert found.flags[f"{order}_CONTIGUOUS"]


def check_npz(folder):
    for kind in ("stored", "deflated", "zip64"):
        with zipfile.ZipFile(folder / kind) as archive:
            assert archive.testzip() is None
            assert (archive.infolist()[0].compress_type == 0) == (kind == "stored")
        with np.load(folder / kind) as arrays:
            for name in TYPES:
                check_equal(arrays[name], expected(name))
            check_equal(arrays["wörter"], np.array(["Oslo", "", "東京"]))
            check_equal(arrays["count"], np.array(3))
            check_equal(arrays["empty"], np.zeros((0, 2)))


def check_saved(folder):
    arrays = safetensors.numpy.load_file(folder / "saved")
    arrays["c128"] = arrays["c128"].view("c16")[..., 0]
    assert arrays.keys() == TYPES.keys()
    for name in TYPES:
        check_equal(arrays[name], expected(name))


def check_format(folder):
    """Follows docs/files.md."""
    path = folder / "version1.safetensors"
    with safetensors.safe_open(path, "numpy") as file:
        metadata = file.metadata()
        check_equal(file.get_tensor("kmeans.fit.cluster_centers_"), np.array([[0.0, 1], [10, 1]]))
    key, digits = b'"accel.crc32":"', metadata["accel.crc32"].encode()
    assert zlib.crc32(path.read_bytes().replace(key + digits, key + b"0" * 8, 1)) == int(digits, 16)

    def table(node):
        return dict(zip(node["keys"], node["values"], strict=True))

    plain = table(table(json.loads(metadata["accel.tree"])["value"])["plain"])
    assert plain["integers"] == [0, -(2**63), 2**63 - 1]
    assert repr(plain["floats"][:4]) == "[1.0, 0.1, -0.0, 5e-324]"
    assert struct.unpack(">d", bytes.fromhex(plain["floats"][4]["hex"])) == (np.inf,)


if __name__ == "__main__":
    globals()[f"check_{sys.argv[1]}"](Path(sys.argv[2]))
