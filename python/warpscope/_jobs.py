"""Taking a job to its end."""

import codecs
import sys

from warpscope._native import Job


class _Echo:
    """What a run prints, on its way to Python's streams, which a notebook shows."""

    def __init__(self, is_on: bool) -> None:
        self._is_on = is_on
        # A piece may end within a character.
        self._decoders = [codecs.getincrementaldecoder("utf-8")("replace") for _ in range(2)]

    def __call__(self, output: bytes, errors: bytes) -> None:
        streams = (sys.stdout, sys.stderr)
        for data, decoder, stream in zip((output, errors), self._decoders, streams, strict=True):
            if self._is_on and data:
                print(decoder.decode(data), end="", file=stream, flush=True)


def finish(job: Job, is_echoed: bool) -> dict[str, str]:
    """Returns the reports: `json`, `text` and `html`."""
    echo = _Echo(is_echoed)
    try:
        job.finish(echo)
    except KeyboardInterrupt as interrupt:
        if note := job.whereabouts().strip():
            interrupt.add_note(note)
        raise
    return job.reports(echo)
