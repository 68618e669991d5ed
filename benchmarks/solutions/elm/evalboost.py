import numpy as np
from evaltree import evaltree


def evalboost(BDT, X):
    H = np.stack([evaltree(b[1], X) for b in BDT])
    ks = np.unique(H)
    S = np.einsum("t,tnk->nk", [b[0] for b in BDT], 1.0 * (H[..., None] == ks))
    return ks[S.argmax(-1)]
