"""The largest frame that is decoded."""

from posecue.errors import VideoError

LONGEST_SIDE = 8192
_OTHER_SIDE = 4320
_CODEC_PADDING = 128

# With these, FFmpeg itself allocates no larger frame, not even while it studies a stream.
DECODER_OPTIONS = {"max_pixels": str(LONGEST_SIDE * (_OTHER_SIDE + _CODEC_PADDING))}


def check_size(width: int, height: int) -> None:
    """Raises VideoError if a frame has a longer side, or more pixels, than 8K."""
    if max(width, height) > LONGEST_SIDE or width * height > LONGEST_SIDE * _OTHER_SIDE:
        raise too_large(f" ({width}x{height})")


def too_large(detail: str = "") -> VideoError:
    return VideoError(
        f"its frames are too large{detail}; the limit is {LONGEST_SIDE}x{_OTHER_SIDE}"
    )
