import math
from dataclasses import dataclass

import numpy as np
from entropysplit import entropysplit


@dataclass
class Job:
    rows: np.ndarray
    depth: int
    column: int


def id3tree(X, y, maxdepth=math.inf, weights=None):
    """Fills a table that doubles whenever it is full."""
    mass = np.ones(len(X)) if weights is None else np.array(weights)
    table = np.zeros((6, 4))
    count = 1
    jobs = [Job(np.arange(len(X)), 0, 0)]
    for job in jobs:
        here_X, here_y, here_mass = X[job.rows], y[job.rows], mass[job.rows]
        support = (here_y[:, np.newaxis] == here_y).dot(here_mass)
        table[0, job.column] = here_y[support.argmax()]
        can_split = job.depth < maxdepth and here_y.min() != here_y.max() and (here_X != here_X[0]).any()
        if not can_split:
            continue
        if count + 2 > table.shape[1]:
            table = np.concatenate([table, np.zeros_like(table)], axis=1)
        feature, cut = entropysplit(here_X, here_y, here_mass)[:2]
        table[1:3, job.column] = feature, cut
        for link, keep in [(3, np.less_equal), (4, np.greater)]:
            table[link, job.column] = count
            table[5, count] = job.column
            jobs.append(Job(job.rows[keep(here_X[:, feature], cut)], job.depth + 1, count))
            count += 1
    return table[:, :count]
