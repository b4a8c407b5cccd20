"""The live window: the site as one file, opened on a run by the fragment of a link."""

import base64
import dataclasses
import gzip
import html
import json
import tempfile
import webbrowser
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from warpscope._errors import InputError
from warpscope._native import Job
from warpscope._options import FilePath

PAGE = Path(__file__).with_name("share") / "warpscope" / "site" / "warpscope.html"
FRAME_STYLE = "width:100%;height:720px;border:0"
#: The page takes an experiment of 16 MiB, in which a byte can take six.
MAX_BYTES = 2 * 2**20


@dataclasses.dataclass
class Setup:
    """What the window needs in order to make a run again."""

    input: str
    options: Mapping[str, Any]
    #: None stands for one that was too large to keep.
    files: Mapping[str, bytes | None]
    #: A launch from Python, whose capture is the input.
    job: Job | None = None

    def __getstate__(self) -> dict[str, object]:
        return self.__dict__ | {"job": None}

    def fragment(self) -> str:
        """As docs/sharing.md gives it. Raises InputError if the window would show another run."""
        options = self.options
        if not PAGE.exists():
            raise InputError(
                "this installation was built without the page. The released wheels have it, and "
                "so does a build that follows `scripts/run site`"
            )
        lacking = [key for key in ("timed", "ptx", "more_sources") if options[key]]
        lacking += ["seed"] if options["seed"] != 1 else []
        for key in ("args", "compiler_flags"):
            if any(word.split() != [word] for word in options[key]):
                lacking.append(f"{key} with spaces in them")
        if not options["stdin"].isascii():
            lacking.append("stdin beyond ASCII")
        if lacking:
            raise InputError(f"the window does not take {' or '.join(lacking)}")
        run = {key: options[key] for key in _PASSED_ON} | {
            "label": "",
            "input": self.input,
            "set": dict(setting.split("=", 1) for setting in options["settings"]),
            "files": {path: data.decode("latin-1") for path, data in self._contents().items()},
            "arguments": " ".join(options["args"]),
            "compiler_flags": " ".join(options["compiler_flags"]),
            "stdin": options["stdin"].decode(),
        }
        place = {"focus": 0, "cycle": 0, "sm": 0, "slot": 0, "view": "overview", "lesson": ""}
        packed = gzip.compress(json.dumps({"format": 1, "runs": [run], **place}).encode(), mtime=0)
        return "v1." + base64.urlsafe_b64encode(packed).decode().rstrip("=")

    def _contents(self) -> dict[str, bytes]:
        files = dict(self.files)
        if self.job is not None:
            with tempfile.TemporaryDirectory() as folder:
                capture = Path(folder, "launch.wscap")
                self.job.save_capture(str(capture))
                files[self.input] = capture.read_bytes()
        kept = {path: data for path, data in files.items() if data is not None}
        if len(kept) != len(files) or sum(map(len, kept.values())) > MAX_BYTES:
            raise InputError(
                f"the window is given at most {MAX_BYTES >> 20} MiB of arrays and files, and a "
                "pickled result keeps no arrays"
            )
        return kept


_PASSED_ON = ("gpu", "scheduler", "keep_branches", "check", "functional", "sample", "forgive_reads")


def page_with(fragment: str) -> str:
    """The page, which first sets its own address. `fragment` is an expression of JavaScript."""
    start, head, rest = PAGE.read_text(encoding="utf-8").partition("<title>")
    return f"{start}<script>location.hash ||= {fragment}</script>{head}{rest}"


class Window:
    """A run in the live window. The browser simulates it again, so no server is needed."""

    def __init__(self, setup: Setup) -> None:
        #: Put after the address of any Warpscope site and a `#`, it makes a link to this run.
        self.fragment = setup.fragment()

    def save(self, path: FilePath) -> None:
        """Writes one HTML file that opens on this run."""
        Path(path).write_text(self._page(), encoding="utf-8")

    def open(self) -> None:
        """Shows it in this computer's browser, from a temporary file."""
        path = Path(tempfile.mkdtemp(prefix="warpscope-"), "window.html")
        self.save(path)
        if not webbrowser.open(path.as_uri()):
            raise InputError(f"no browser was found. Open {path} in one")

    def _page(self) -> str:
        return page_with(json.dumps(self.fragment))

    def _repr_html_(self) -> str:
        page = html.escape(self._page())
        return f'<iframe title="Warpscope" style="{FRAME_STYLE}" srcdoc="{page}"></iframe>'
