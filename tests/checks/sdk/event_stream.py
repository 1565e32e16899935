"""Writes the binary frames of Bedrock's ConverseStream, and reads them back with botocore."""

import json
import struct
from types import SimpleNamespace
from zlib import crc32

import botocore.eventstream
import botocore.parsers
import botocore.session

from responses import Object

STRING = 7


def header(name: str, value: str) -> bytes:
    kind = struct.pack(">BH", STRING, len(value))
    return bytes([len(name)]) + name.encode() + kind + value.encode()


def with_checksum(data: bytes) -> bytes:
    return data + struct.pack(">I", crc32(data))


def frame(event: Object) -> bytes:
    [(kind, members)] = event.items()
    headers = header(":event-type", kind) + header(":content-type", "application/json")
    headers += header(":message-type", "event")
    # Bedrock pads each event with a member that is in no shape.
    payload = json.dumps(members | {"p": "abcdefgh"}).encode()
    prelude = struct.pack(">II", 16 + len(headers) + len(payload), len(headers))
    return with_checksum(with_checksum(prelude) + headers + payload)


def parse(frames: bytes) -> list[Object]:
    service = botocore.session.get_session().get_service_model("bedrock-runtime")
    raw, shape = SimpleNamespace(stream=lambda: [frames]), service.shape_for("ConverseStreamOutput")
    parser = botocore.parsers.EventStreamJSONParser()
    return list(botocore.eventstream.EventStream(raw, shape, parser, "ConverseStream"))
