import json
import random
import struct

import pytest

from roadtest.sandbox import channel
from roadtest.sandbox.guest.terminals import Output


def frame(data, stream=1):
    return struct.pack(">BxxxL", stream, len(data)) + data


def cut(data, rng):
    while data:
        size = rng.randint(1, 40)
        yield data[:size]
        data = data[size:]


@pytest.mark.parametrize("seed", range(20))
def test_replies_survive_any_cutting_of_the_stream(seed):
    rng = random.Random(seed)
    sent = [{"id": n, "text": "x" * rng.randint(0, 90)} for n in range(30)]
    lines = b"".join(json.dumps(reply).encode() + b"\n" for reply in sent)
    stream = b"".join(frame(piece) + frame(b"noise\n", 2) + frame(b"") for piece in cut(lines, rng))
    replies = channel.Replies()
    assert [reply for piece in cut(stream, rng) for reply in replies.feed(piece)] == sent


@pytest.mark.parametrize(
    "data", [b"prose\n", b"[1]\n", b'{"id": []}\n', b"x" * (channel.LONGEST_REPLY + 1)], ids=len
)
def test_what_is_no_reply_is_refused(data):
    with pytest.raises(ValueError, match=r"Expecting value|no id|too long"):
        list(channel.Replies().feed(frame(data)))


@pytest.mark.parametrize("seed", range(20))
def test_a_programs_sign_is_found_wherever_its_output_is_cut(seed):
    output = Output()
    output.mark = b"\x1esecret7:"
    for piece in cut(
        b"a\x1eb\x1f" * 20 + b"\x1esecret7:0 1 /tmp\x1f" + b"after", random.Random(seed)
    ):
        output.add(piece)
    assert output.sign == b"0 1 /tmp"
    assert output.take() == (b"a\x1eb\x1f" * 20 + b"after", 0, b"")


def test_every_byte_of_a_flood_is_kept_or_counted():
    output = Output()
    for _ in range(500):
        output.add(b"y" * 10_000)
    head, dropped, tail = output.take()
    assert len(head) + dropped + len(tail) == 5_000_000
    assert len(head) + len(tail) < 200_000
