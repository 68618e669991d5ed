"""The symbols and words that each kind of question allows, with their other spellings."""

from ....algebra.notation import SIDES, Notation
from ....typed.choices import Choice

OF_A_NODE = r" ?[(\[](?:p|S|D|Y|parent|node)[)\]]|_\{?(?:p|S|parent|node)\b\}?"
Y_BAR = r"(?:\\(?:bar|overline) ?\{?y\}?|ȳ|y\u0305|y_?(?:bar|mean)|\\?mu|μ)"


def _side(name: str) -> str:
    """A pattern for the index of H_left, H_{L}, H(left) or H(S_L)."""
    word = f"(?:{name}|{name[0]})"
    return rf"(?:[_ ]?{name}|_?{name[0]}|_\{{{word}\}}| ?\((?:[SD]_?)?(?:{word}|\{{{word}\}})\))(?![a-z])"


def _short_sides(*stems: str) -> dict[str, str]:
    """Spellings such as n_L for n_left."""
    return {f"{stem}_{side[0]}": f"{stem}_{side}" for stem in stems for side in ("left", "right")}


def about_a_leaf(*symbols: str) -> Notation:
    phrases = {
        Y_BAR: " m ",
        r"\b(?:mean|average) of (?:all )?(?:the )?(?:labels|y|ys|y_i)\b|\b(?:labels?|sample) mean\b": " m ",
        r"(sum|Σ)_(?:[ijy]\b|\{[ijy]\})(?! ?\^)": r"\1 ",
        r"\blen\(y\)": " n ",
        r"\by\.mean\(\)|^mean,? m$": " m ",
    }
    return Notation((*symbols, "n", "m", "s"), ("sum",), {"mean": "m", "average": "m"}, phrases=phrases)


def about_a_cut(*symbols: str) -> Notation:
    phrases = {}
    for side in ("left", "right"):
        phrases[rf"(?:{Y_BAR}|\bm){_side(side)}|\bmean_{side}\(y\)"] = f" mean_{side} "
        phrases[rf"(?:\\?sum|Σ)_\{{ ?[a-z](?:_[ij])? ?∈ ?(?:{side}|{side[0]}) ?\}}"] = f"Σ_{side} "
        phrases[rf"\bn_\{{{side}\}}"] = f"n_{side}"
    symbols = ("n", "i", "n_left", "n_right", "s", "r", *symbols)
    return Notation(symbols, tuple(SIDES), _short_sides("n", "mean", "sum"), phrases=phrases)


NUMBER = Notation()
GROWTH = Notation(
    ("n", "d", "K"),  # K, the number of classes, is a harmless constant.
    growth=True,
    phrases={
        r"\bbig[ -](?=O|theta)": "big",
        r"^linear(?: time)?(?: in n)?$": "n",
        r"^quadratic(?: time)?(?: in n)?$": "n^2",
        r"^constant(?: time)?$": "1",
    },
)
DIVERGENCE = Notation(
    ("K", "H"), phrases={f"H(?:{OF_A_NODE})": "H ", r"\b(?:the )?entropy\b(?:\(p\))?": "H "}
)
GAIN = Notation(
    ("H", "H_left", "H_right", "n", "n_left", "n_right"),
    aliases=_short_sides("H", "n"),
    phrases={f"H{_side(side)}": f"H_{side} " for side in ("left", "right")}
    | {f"H(?:{OF_A_NODE})": "H ", r"\bn(?=[LR]\b)": "n_"},
)
GOAL = Choice(
    {
        "maximise": r"max(?:imi[sz](?:e[sd]?|ing|ation)|imum|imal)?|increase|as (?:large|high) as possible",
        "minimise": r"min(?:imi[sz](?:e[sd]?|ing|ation)|imum|imal)?|decrease|as (?:small|low) as possible",
    },
    r"H|p|entropy|make|need|have|want|to|by",
    others="(?:the )?(?:KL|divergence|KL divergence)",
    purpose=r"\b(?:in order )?to (?:maximi[sz]e|increase) "
    r"(?:the )?(?:KL(?: divergence)?|divergence)(?: ?\([^()]*\))?,?",
)
ENTROPIES = Choice(
    {
        "H_left": f"H{_side('left')}|left",
        "H_right": f"H{_side('right')}|right",
        "H": f"H(?:{OF_A_NODE})?|parents?",
    },
    r"entropy|nodes?|only|same|constant|fixed|stays|itself|child|for every split|before the split",
)
STATIONARY = Choice(
    {
        "minimum": "min(?:imum|ima|imi[sz]er)?",
        "maximum": "max(?:imum|ima|imi[sz]er)?",
        "neither": "neither|saddle",
    },
    "global|local|unique|strict|absolute|point|found|loss|L",
)
PACE = Choice(
    {
        "faster": "faster|more quickly",
        "slower": "slower|more slowly",
        "same": "same|identical|equal(?:ly fast)?",
    },
    r"than|as|grows?|growth|rate|order|cost|complexity|speed|asymptotic(?:ally)?|both|they|entropy|split|1c",
)
