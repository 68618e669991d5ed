"""Plots, progress bars and debuggers, in a worker at which nobody looks."""

import importlib
from collections.abc import Iterator
from typing import Any

import numpy as np

# These take up to seconds to import, if they are installed at all. A whole reading has those that are.
DISPLAYS = {"matplotlib", "mpl_toolkits", "pylab", "seaborn", "plotly", "graphviz", "IPython", "ipdb"}
WIDGET_BARS = ("tqdm.notebook", "tqdm.autonotebook")  # They need a browser, so they give the plain bar.
PLOT_NAMES = """
    plt axis bar clf close figure grid hist legend plot savefig scatter show subplot title
    xlabel ylabel xlim ylim
"""


class Inert:
    """Takes any call, attribute or index, and does nothing."""

    def __getattr__(self, name: str) -> Inert:
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def _itself(self, *args: Any, **kwargs: Any) -> Inert:
        return self

    def __iter__(self) -> Iterator[Inert]:
        return iter([self])  # As in `line, = plot(x)`.

    def __exit__(self, *error: object) -> None:
        pass

    __call__ = __getitem__ = __setitem__ = __enter__ = _itself


def make_inert(name: str, namespace: dict[str, Any]) -> None:
    inert = Inert()
    if name == "pylab":  # It also offers all of NumPy.
        exec("from numpy import *\nfrom numpy.random import *\nfrom numpy.linalg import *", namespace)
        exec("import numpy as np\nfrom builtins import abs, bool, bytes, max, min, pow, round", namespace)
    namespace.update(dict.fromkeys(PLOT_NAMES.split(), inert), subplots=_subplots)

    def attribute(wanted: str) -> Any:
        is_module = (name, wanted) == ("matplotlib", "pyplot")
        return importlib.import_module("matplotlib.pyplot") if is_module else getattr(inert, wanted)

    namespace["__getattr__"] = attribute


def _subplots(nrows: int = 1, ncols: int = 1, *, squeeze: bool = True, **options: Any) -> tuple[Inert, Any]:
    axes = np.empty((nrows, ncols), object)
    axes.fill(Inert())
    return Inert(), axes.squeeze()[()] if squeeze else axes


def make_plain_bars(namespace: dict[str, Any]) -> None:
    plain = importlib.import_module("tqdm.std")
    bars = {"tqdm": plain.tqdm, "tqdm_notebook": plain.tqdm, "trange": plain.trange, "tnrange": plain.trange}
    namespace.update(bars, __all__=list(bars))


def patch_tqdm(module: Any) -> None:
    module.tqdm.monitor_interval = 0  # Or its thread would outlive the call.


def patch_pyplot(module: Any) -> None:
    """Showing closes the figures, as in a notebook, so that they do not pile up."""
    module.show = lambda *args, **kwargs: module.close("all")
    module.pause = lambda interval: None


def patch_pdb(module: Any) -> None:
    module.set_trace = Inert()  # `breakpoint()` ends here too.
