"""A pad to draw on or upload to, and the networks' answers beneath it."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets as widgets
import traitlets

from ..data.handwriting import DigitSteps, digit_steps
from ..data.pictures import PictureError
from ..language import _
from ..training.evaluation import Network
from .explorer import picture_widget, stand_in
from .figures import to_png
from .handwriting import draw_reading

MAX_UPLOAD_BYTES = 100_000_000


class DrawingPad(anywidget.AnyWidget):
    """Calls `on_picture(name, bytes)` after each stroke or upload, or `on_nothing()`."""

    _esm = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    _css = """
    .course-pad { display: flex; flex-wrap: wrap; gap: 16px; margin: 4px; }
    .course-pad canvas { outline: 1px solid #777; cursor: crosshair; touch-action: none;
                         max-width: 100%; align-self: flex-start; }
    .course-pad div { flex: 1; min-width: 220px; }
    .course-pad button { margin: 0 8px 8px 0; }
    .course-pad p { color: var(--jp-ui-font-color1); overflow-wrap: anywhere; }
    """
    labels = traitlets.Dict().tag(sync=True)
    status = traitlets.Unicode().tag(sync=True)  # shown as plain text
    max_bytes = traitlets.Int(MAX_UPLOAD_BYTES).tag(sync=True)

    def __init__(
        self, on_picture: Callable[[str, bytes], None], on_nothing: Callable[[], None]
    ) -> None:
        self.invitation = _("Draw one digit in the square, or upload a picture of one.")
        labels = {
            "pad": _("Drawing pad"),
            "drawing": _("Your drawing"),
            "clear": _("Clear"),
            "upload": _("Upload a picture"),
        }
        super().__init__(labels=labels, status=self.invitation)
        self.on_picture, self.on_nothing, self.received = on_picture, on_nothing, bytearray()
        self.on_msg(self.receive)

    def receive(self, _pad: object, message: dict[str, Any], buffers: list[memoryview]) -> None:
        if message.get("clear"):
            self.status = self.invitation
            self.on_nothing()
        elif message["size"] > self.max_bytes:
            text = _("{name}: The file is larger than {limit} MB. Crop it or save it smaller.")
            self.status = text.format(name=message["name"], limit=self.max_bytes // 10**6)
            self.on_nothing()
        else:
            self.received[message["start"] :] = b"".join(buffers)
            if len(self.received) == message["size"]:
                content, self.received = bytes(self.received), bytearray()
                self.on_picture(message["name"], content)


class DigitReader(widgets.VBox):
    """The pad, each step of the preparation, and each network's probabilities.

    `steps` holds the digit on show, or None. The picture starts with `example`, if one is given.
    """

    def __init__(self, networks: Mapping[str, Network], example: bytes | None = None) -> None:
        self.networks, self.pad = networks, DrawingPad(self.read, self.show)
        self.picture = picture_widget(draw_reading(None, networks))
        super().__init__([self.pad, self.picture])
        self.add_class("course-reader")
        self.show(None if example is None else digit_steps(example))

    def show(self, steps: DigitSteps | None = None) -> None:
        self.steps = steps
        self.picture.value = to_png(draw_reading(steps, self.networks))

    def read(self, name: str, content: bytes) -> None:
        try:
            steps = digit_steps(content)
            self.show(steps)
        except Exception as error:  # ipywidgets would hide it in a log
            self.show()
            cause = error if isinstance(error, PictureError) else repr(error)
            self.pad.status = f"{name}: {cause}"
            return
        answers = (
            _("The {network} network reads {digit}.").format(
                network=network, digit=net.predict(steps.x[None]).argmax()
            )
            for network, net in self.networks.items()
        )
        self.pad.status = f"{name}: {' '.join(answers)}"

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        return super()._repr_mimebundle_(**options) | stand_in("DigitReader", self.picture)
