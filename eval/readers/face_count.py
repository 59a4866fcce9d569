"""The reader that only counts and locates faces."""

from ..pictures import Picture
from ..readings import About, Reading, of_faces

DETECTOR = {"faces": "MTCNN (facenet-pytorch); the largest face is the one read"}


class FaceCount:
    about = About("faces", {}, ("faces",), DETECTOR)

    def read(self, picture: Picture) -> Reading:
        return of_faces(picture)
