"""The worker's standard output and error."""

import io
import sys
from typing import Any

KEPT_BYTES = 1 << 16  # Of one call. A report shows fewer still.


class LimitedOutput(io.FileIO):
    """Writes the first `limit` bytes to `descriptor`, and discards the rest."""

    def __init__(self, descriptor: int, limit: int = KEPT_BYTES, copy: LimitedOutput | None = None) -> None:
        super().__init__(descriptor, "w", closefd=False)
        self.remaining_bytes, self.copy = limit, copy
        self.text = io.TextIOWrapper(io.BufferedWriter(self), "utf-8", "replace", line_buffering=True)

    def write(self, data: Any) -> int:
        if self.remaining_bytes > 0:
            self.remaining_bytes -= super().write(data[: self.remaining_bytes])
        if self.copy and not self.copy.closed:
            self.copy.write(data)
        return len(data)


def reset_output(output: LimitedOutput | None = None) -> LimitedOutput:
    """Return `output` ready for the next call, or a new one if the last call closed or broke `sys.stdout`."""
    if output:
        try:
            sys.stdout.flush()
        except Exception:
            return reset_output()
        output.remaining_bytes = KEPT_BYTES
        return output
    output = LimitedOutput(1)
    sys.stdout = sys.stderr = output.text
    return output
