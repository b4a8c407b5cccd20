"""Results as pandas tables."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, get_args

from warpscope._errors import ArgumentError
from warpscope._native import unknown_name

if TYPE_CHECKING:
    import pandas as pd

    from warpscope._result import Result

Rows: TypeAlias = Literal["runs", "launches", "lines", "findings", "copies"]

# A table with no rows has these columns all the same.
_FIRST_COLUMNS = {
    "runs": ["gpu", "scheduler", "cycles"],
    "launches": ["kernel", "cycles"],
    "lines": ["launch", "kernel", "file", "line"],
    "findings": ["rule", "speedup", "file", "line", "message"],
    "copies": ["buffer", "to", "bytes", "cycles"],
}
_OWN_TABLES = {"launches", "lines", "findings", "copies", "diagnostics", "hardware", "format"}


def _records(document: dict[str, Any], rows: Rows) -> list[dict[str, Any]]:
    if rows == "runs":
        return [document]
    if rows == "lines":
        return [
            {"launch": number, "kernel": launch["kernel"], **line}
            for number, launch in enumerate(document["launches"])
            for line in launch["lines"]
        ]
    return list(document[rows])


def table(
    results: "Iterable[Result] | Mapping[Any, Result]", rows: Rows = "runs"
) -> "pd.DataFrame":
    """One table of several results. Its column `run` has each one's key, or its place in the list.

    Nested figures have columns such as `l1.hits`.
    """
    import pandas as pd

    if rows not in get_args(Rows):
        raise ArgumentError(unknown_name("table", str(rows), get_args(Rows)))
    labelled = results.items() if isinstance(results, Mapping) else enumerate(results)
    frame = pd.json_normalize(
        [
            {"run": label} | {key: own for key, own in record.items() if key not in _OWN_TABLES}
            for label, result in labelled
            for record in _records(result.json, rows)
        ]
    )
    first = ["run", *_FIRST_COLUMNS[rows]]
    return frame.reindex(columns=first + [name for name in frame.columns if name not in first])
