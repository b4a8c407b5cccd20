"""What a run or a launch gives back."""

import dataclasses
import json
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from warpscope._notebook import report_html
from warpscope._tables import Rows, table
from warpscope._window import Setup, Window

if TYPE_CHECKING:
    import pandas as pd
    from numpy.typing import NDArray


@dataclasses.dataclass(frozen=True)
class Finding:
    """A reason why a run is slow, and what removing it would gain."""

    rule: str
    message: str
    file: str
    line: int
    speedup: float
    measured: bool
    kernel: str | None = None
    lesson: str | None = None


class Result:
    """A finished run. `print` gives its report, and a notebook shows it."""

    def __init__(self, reports: Mapping[str, str], setup: Setup) -> None:
        #: All that `warpscope run --json` prints.
        self.json: dict[str, Any] = json.loads(reports["json"])
        #: The report, as text and as a whole page.
        self.text = reports["text"]
        self.html = reports["html"]
        #: The files that a program wrote, by path. None of them is on the disk.
        self.files: dict[str, bytes] = {}
        #: The buffers of a workload that `dump` named, as they ended.
        self.buffers: dict[str, NDArray[Any]] = {}
        self._setup = setup

    @property
    def cycles(self) -> int:
        """From the start until the last launch or copy ends. 0 in a functional run."""
        return int(self.json["cycles"])

    @property
    def stdout(self) -> str:
        return str(self.json["stdout"])

    @property
    def exit_status(self) -> int:
        """What `main` returned, or 0 if there is none."""
        return int(self.json.get("exit_status", 0))

    @property
    def findings(self) -> list[Finding]:
        """The most rewarding comes first."""
        known = {field.name for field in dataclasses.fields(Finding)}
        return [
            Finding(**{key: value for key, value in finding.items() if key in known})
            for finding in self.json["findings"]
        ]

    def table(self, rows: Rows = "launches") -> "pd.DataFrame":
        """A pandas table, with a row for each launch, source line, finding or copy."""
        return table([self], rows).drop(columns="run")

    def window(self) -> Window:
        """The same run in the live window, which a notebook shows, or to open or save."""
        return Window(self._setup)

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        time = "functional" if self.json["functional"] else f"{self.cycles:,} cycles"
        return f"<warpscope.Result on {self.json['gpu']}: {time}>"

    def _repr_html_(self) -> str:
        return report_html(self.html, self._setup)
