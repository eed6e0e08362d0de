"""Edits Parquet footers into shapes that only older writers produce.

A footer is Thrift in the compact protocol. Here a struct is `{field number: (type, value)}` and a
list is `(element type, items)`; the field numbers are those of parquet.thrift.
"""

import io
import struct
from contextlib import contextmanager

TRUE, FALSE, BYTE, I16, I32, I64, BINARY, LIST, STRUCT = 1, 2, 3, 4, 5, 6, 8, 9, 12
REPEATED = 2


def read_varint(stream):
    number = shift = 0
    while True:
        (byte,) = stream.read(1)
        number |= (byte & 0x7F) << shift
        shift += 7
        if byte < 0x80:
            return number


def varint(number):
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + varint(number >> 7)


def decode(stream, kind):
    if kind in (TRUE, FALSE, BYTE):
        return stream.read(kind == BYTE)
    if kind in (I16, I32, I64):
        zigzag = read_varint(stream)
        return (zigzag >> 1) ^ -(zigzag & 1)
    if kind == BINARY:
        return stream.read(read_varint(stream))
    if kind == LIST:
        size, element = divmod(stream.read(1)[0], 16)
        return element, [decode(stream, element) for _ in range(size if size < 15 else read_varint(stream))]
    assert kind == STRUCT
    fields, number = {}, 0
    while header := stream.read(1)[0]:
        step, member = divmod(header, 16)
        number = number + step if step else decode(stream, I16)
        fields[number] = (member, decode(stream, member))
    return fields


def encode(kind, value):
    if kind in (TRUE, FALSE, BYTE):
        return value
    if kind in (I16, I32, I64):
        return varint((value << 1) ^ (value >> 63))
    if kind == BINARY:
        return varint(len(value)) + value
    if kind == LIST:
        element, items = value
        return (
            bytes([0xF0 | element]) + varint(len(items)) + b"".join(encode(element, item) for item in items)
        )
    members = (bytes([field[0]]) + encode(I16, number) + encode(*field) for number, field in value.items())
    return b"".join(members) + b"\0"


@contextmanager
def editing_footer(path):
    data = path.read_bytes()
    start = len(data) - 8 - struct.unpack("<I", data[-8:-4])[0]
    footer = decode(io.BytesIO(data[start:]), STRUCT)
    yield footer
    edited = encode(STRUCT, footer)
    path.write_bytes(data[:start] + edited + struct.pack("<I", len(edited)) + b"PAR1")


def items(parent, number):
    return parent[number][1][1]


def last_column_chunks(footer):
    return [items(row_group, 1)[-1][3][1] for row_group in items(footer, 4)]


def rename_list_levels(path, *names):
    """Respells the last column, a list, with these levels. One name makes a two-level list."""
    with editing_footer(path) as footer:
        schema = items(footer, 2)
        if len(names) == 1:
            del schema[-2]
            schema[-1][3] = (I32, REPEATED)
        for element, name in zip(schema[-len(names) :], names, strict=True):
            element[4] = (BINARY, name.encode())
        for chunk in last_column_chunks(footer):
            items(chunk, 3)[1:] = [name.encode() for name in names]


def use_deprecated_bounds(path, lowest, highest):
    """Leaves the last column only the bounds of a writer that compared signed bytes."""
    with editing_footer(path) as footer:
        footer[6] = (BINARY, b"parquet-mr version 1.8.1 (build 0)")
        del footer[7]
        for chunk in last_column_chunks(footer):
            chunk[12] = (STRUCT, {1: (BINARY, highest), 2: (BINARY, lowest), 3: (I64, 0)})


def drop_statistic(path, row_group, field=None):
    """Removes the last column's statistics, or one field of them, from one row group."""
    with editing_footer(path) as footer:
        chunk = last_column_chunks(footer)[row_group]
        if field is None:
            del chunk[12]
        else:
            del chunk[12][1][field]
