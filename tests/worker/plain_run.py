"""Says which folders hold a right evaltree under plain Python or IPython, with nothing of treegrade's.

Each argument is a folder with a file named `main.py` or `main.ipynb`. The wrong ones are printed.
"""

import json
import multiprocessing
import os
import signal
import sys
import traceback

import numpy as np
from IPython.core.interactiveshell import InteractiveShell

TIMEOUT_SECONDS = 120  # For each program.
STUMP = np.array([[4, 4, 9], [0, 0, 0], [2.5, 0, 0], [1, 0, 0], [2, 0, 0], [0, 0, 0]])


def run_script():
    sys.modules["__main__"] = module = type(sys)("__main__")
    module.__file__ = os.path.abspath("main.py")
    with open("main.py") as file:
        exec(compile(file.read(), "main.py", "exec"), vars(module))
    return vars(module)


def run_notebook():
    shell = InteractiveShell.instance()
    shell.enable_gui = lambda gui: None
    with open("main.ipynb") as file:
        cells = json.load(file)["cells"]
    for cell in sorted(cells, key=lambda cell: cell["execution_count"]):
        shell.run_cell(cell["source"])
    return shell.user_ns


def is_right():
    namespace = run_notebook() if os.path.exists("main.ipynb") else run_script()
    return all(list(namespace["evaltree"](STUMP, np.array([[2.5], [3.0]]))) == [4, 9] for _ in range(2))


# Under the default "forkserver", a pool's processes run main.py's unguarded demo, fail, and are respawned
# forever; a notebook's functions cannot reach them at all. The worker's pools have the semantics of "fork".
multiprocessing.set_start_method("fork")

for folder in sys.argv[1:]:
    if os.fork() == 0:
        status = 1
        signal.alarm(TIMEOUT_SECONDS)
        try:
            os.chdir(folder)
            sys.path.insert(0, folder)
            os.dup2(2, 1)
            status = int(not is_right())
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(status)
    if os.wait()[1]:
        print(folder, flush=True)
