"""Video in: files, streams and webcams as upright frames whose times never run backwards."""

from posecue.video.file import VideoFile, read_file
from posecue.video.frame import Frame, Image

__all__ = ["Frame", "Image", "VideoFile", "read_file"]
