"""The reader that only counts and locates faces."""

from ..pictures import Picture
from ..readings import About, Reading, of_each_face

DETECTOR = {"faces": "MTCNN (facenet-pytorch); a picture counts as its most prominent face"}


class FaceCount:
    about = About("faces", {}, ("faces",), DETECTOR)

    def read(self, picture: Picture) -> Reading:
        return of_each_face(picture, lambda _: Reading())
