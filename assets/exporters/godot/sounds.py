"""Sounds, as players with stream resources, which need no import."""

import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from assets.exporters.godot.tscn import (
    File,
    Node,
    Raw,
    Resource,
    packed_bytes,
    resource_text,
    script,
)
from assets.exporters.godot.workshop import Workshop
from assets.exporters.live import model
from render.scene.media import SAMPLE_RATE, Recording

_16_BITS, _LOOP_FORWARD = 1, 1
_SLACK = 0.05
"""In seconds."""
_OGG_PAGE = struct.Struct("<4s2xqI8xB")
"""Its mark, the samples up to its end, its stream, and the number of its segments."""


def add_sound(shop: Workshop, parent: Node, node: model.Node) -> None:
    if (sound := node.sound) is None:
        return
    type = "AudioStreamPlayer2D" if sound.range else "AudioStreamPlayer"
    player = parent.add(type, "Sound", script=script("sound"), stream=_stream(shop, sound))
    player.values |= {"start": float(sound.start), "loop": sound.loop}
    shop.animations.bind(player, "volume", sound, "volume")
    if sound.range:
        shop.animations.bind(player, "reach", sound, "range")


def _stream(shop: Workshop, sound: model.Sound) -> File:
    """Godot keeps the loop with the stream, so a file that is used both ways is written twice."""
    media, source = shop.scene.media[sound.media], shop.compiled.media.sources[sound.media]
    path = f"sounds/{shop.file_name(sound.media)}{'-loop' * sound.loop}.tres"
    if path not in shop.output.names:
        values: dict[str, Any]
        if media.codec == "mp3":
            type, values = "MP3", {"data": packed_bytes(source.read_bytes()), "loop": sound.loop}
        elif media.codec == "vorbis" and (packets := _packets(source, media.duration)):
            type, values = "OggVorbis", {"packet_sequence": packets, "loop": sound.loop}
        else:
            type, values = "WAV", _samples(shop.job.assets.sound(str(source)), sound.loop)
        shop.output.write(path, resource_text(f"AudioStream{type}", values).encode())
    return File("AudioStream", path)


def _samples(recording: Recording, loop: bool) -> dict[str, Any]:
    samples = recording.samples
    stereo = not np.array_equal(samples[:, 0], samples[:, 1])
    return {
        "data": packed_bytes(samples[:, : 1 + stereo].astype("<i2").tobytes()),
        "format": _16_BITS,
        "mix_rate": SAMPLE_RATE,
        "stereo": stereo,
        "loop_mode": _LOOP_FORWARD * loop,
        "loop_end": len(samples),
    }


def _packets(file: Path, duration: float) -> Resource | None:
    """Those of an Ogg file, by the page on which they end. None unless it is one plain stream."""
    pages: list[list[Raw]] = []
    ends, streams, packet, first = [], set(), b"", b""
    for end, stream, segments in _ogg_pages(file.read_bytes()):
        streams.add(stream)
        finished = []
        for segment in segments:
            packet += segment
            if len(segment) < 255:
                finished.append(packed_bytes(packet))
                first, packet = first or packet, b""
        if finished:
            pages.append(finished)
            ends.append(end)
    rate = int.from_bytes(first[12:16], "little")
    # Godot takes the length from the last page, which is wrong in a cut from a longer stream.
    if len(streams) != 1 or abs(ends[-1] / rate - duration) > _SLACK:
        return None
    values = {
        "packet_data": pages,
        "granule_positions": Raw(f"PackedInt64Array({', '.join(map(str, ends))})"),
        "sampling_rate": float(rate),
    }
    return Resource("OggPacketSequence", "packets", values)


def _ogg_pages(data: bytes) -> Iterator[tuple[int, int, list[bytes]]]:
    at = 0
    while 0 <= (at := data.find(b"OggS", at)) <= len(data) - _OGG_PAGE.size:
        _, end, stream, count = _OGG_PAGE.unpack_from(data, at)
        sizes, segments = data[at + _OGG_PAGE.size : at + _OGG_PAGE.size + count], []
        at += _OGG_PAGE.size + count
        for size in sizes:
            segments.append(data[at : at + size])
            at += size
        yield end, stream, segments
