"""Train with your own augmentation settings, and see the result join the table."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import ipywidgets as widgets
import numpy as np

from ..augment import RandomAffine
from ..language import _
from ..nn.types import Array
from ..study import Experiment, Result, run_study, validation_table
from .explorer import Explorer, slider, stand_in
from .playground import sampling_menu


def affine_of(
    distance: float, factor: float, angle: float, shear: float, elastic: float, method: str
) -> RandomAffine:
    # A slider's 0.30000000000000004 must find the run that was saved for 0.3.
    distance, factor, shear, elastic = (round(v, 6) for v in (distance, factor, shear, elastic))
    return RandomAffine(distance, factor, angle, method=method, shear=shear, elastic=elastic)


class TrialBench(widgets.VBox):
    """Sliders over a preview of `digits` (N, 784), a button, and the table of `results`.

    The button trains `template` with the sliders' augmentation and adds it to `self.results`.
    """

    def __init__(self, digits: Array, template: Experiment, results: Sequence[Result]) -> None:
        self.digits, self.template, self.results = digits, template, list(results)
        self.explorer = Explorer(
            self.preview,
            distance=slider(_("distance (pixels)"), 0.0, 5.0, 1.5, step=0.5),
            factor=slider(_("factor"), 0.0, 0.4, 0.1, step=0.02),
            angle=slider(_("angle (degrees)"), 0, 45, 12),
            shear=slider(_("shear"), 0.0, 0.5, 0.0, step=0.05),
            elastic=slider(_("elastic (pixels)"), 0.0, 3.0, 0.0, step=0.25),
            method=sampling_menu(),
        )
        self.button = widgets.Button(description=_("Train"), button_style="primary")
        self.button.on_click(self.train)
        self.status = widgets.Label()
        self.table = widgets.HTML()
        self.table.add_class("jp-RenderedHTMLCommon")  # the look of a table in a cell's output
        self.show_table()
        super().__init__([self.explorer, widgets.HBox([self.button, self.status]), self.table])

    def preview(self, **settings: Any) -> Array:
        """Two random draws of each digit, dark on white."""
        drawn = affine_of(**settings)(np.tile(self.digits, (2, 1)), 0).reshape(2, -1, 28, 28)
        sheet = np.block([list(row) for row in drawn]).repeat(3, axis=0).repeat(3, axis=1)
        return np.dstack([np.round(255 * (1 - sheet.clip(0, 1))).astype(np.uint8)] * 3)

    def experiment(self) -> Experiment:
        values = self.explorer.values()
        amounts = [f"{k} {v:g}" for k, v in values.items() if k != "method" and v]
        name = _("yours: {settings}").format(settings=", ".join([*amounts, values["method"]]))
        return replace(self.template, name=name, affine=affine_of(**values))

    def train(self, button: object = None) -> None:
        experiment = self.experiment()
        self.button.disabled = True
        self.status.value = _("Training. This takes about half a minute.")
        try:
            (result,) = run_study([experiment], jobs=1, progress=False)
        except KeyboardInterrupt:
            self.status.value = _("Stopped. Nothing was added.")
        except Exception as error:  # ipywidgets would hide it in a log
            self.status.value = _("Training failed: {error}").format(error=error)
        else:
            self.results = [r for r in self.results if r.experiment != experiment] + [result]
            self.show_table()
            done = _("Validation accuracy {accuracy:.2%}. It is now in the table.")
            self.status.value = done.format(accuracy=result.final)
        finally:
            self.button.disabled = False

    def show_table(self) -> None:
        self.table.value = validation_table(self.results)._repr_html_()

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        return super()._repr_mimebundle_(**options) | stand_in("TrialBench", self.explorer.picture)
