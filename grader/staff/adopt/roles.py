"""What a name suggests that a function or a parameter is for. Only a trial confirms it."""

import re

from .work import Parameter, Routine, words_of

TRAINS = (
    r"^(fit|train|learn|add_?evidence)|id3|cart|c4_?5|dtl|induc|(?<!re)grow|build|creat|construct"
    r"|generat|make"
)
GROWS = r"tree|(^|_)dt(_|$)|stump|learn|fit|train"
PREDICTS = (
    r"predict|pred$|classif(y|ication$)|query|eval|infer|decide$|travers|walk|label$|call|apply"
    r"|^test(_(one|example|instance|tree))?$"
)
# Experiments, pictures and tests.
DEMOS = (
    r"print|plot|show|draw|visual|viz|click|load|read|accuracy|score|main$|confusion|test_|_test$|^is_|save"
)
ASIDE = rf"{DEMOS}|proba|error|prun|valid"
ENSEMBLE = r"forest|bag|boost|ensemble|gb[rd]?[tm]|(^|_)(rf|ada)(_|$)"
CRITERIA = {
    "gain ratio": r"ratio|c4\.?5",
    "gini": r"gini|^gi$",
    "entropy": r"entrop|info|^ig$|^id3$|log_loss|mutual",
    "absolute error": r"mae|absolute|^mad$|^l1$",
    "squared error": r"mse|squared|^sq|var(iance|$|_)|sse|rss|^l2$",
    "misclassification": r"misclass|majority|error|^me$",
}

COUNT = r"(n|num|no|nb|number)_?(of_)?"
SET = (
    r"(_?(tr|train|training|te|test|data|all|in|mat|matrix|arr|array|list|set|vec|vector|df|values"
    r"|new|[nt][fd]?))*"
)
# The first pattern that fits a parameter's words gives its roles, the likeliest first.
ROLES: dict[str, tuple[str, ...]] = {
    r"(cur|current|curr|this|node|start)_?(depth|level|height)|counter": ("zero",),
    r".*(max|limit|allowed|remaining|left|cap).*(depth|level|height).*|.*(depth|level"
    r"|height).*(max|limit|left|cap|remaining).*|max_?d|limit": ("max_depth",),
    r"(tree_)?(depth|level|height)|d": ("max_depth", "zero"),
    r"min.*(gain|impur|improv|decrease|reduc|info).*|(gain|impurity|ig)_thresh.*|eps(ilon)?"
    r"|tol(erance)?": ("min_gain",),
    r"min.*(leaf|child|bucket).*|leaf_min.*": ("min_leaf",),
    r"leaf_?size|.*node_?size|n_?min|min.*(split|sample|size|row|point|example|instance|node|obs"
    r"|count|data|num|record).*": ("min_split",),
    r"loss.*|"
    r"criteri(on|a)|.*(impurity|measure|metric|heuristic|criterion|method).*|(split|gain|cost"
    r"|score|scoring)_?(type|f|fn|func.*|rule|loss.*)|scoref": ("criterion",),
    rf"{COUNT}(tree|estimator|round|iter|bag|learner|stump|model|clf|classifier|boost|stage|weak"
    r"|bootstrap).*|bags|rounds|max_?iter.*|iterations|tree_?(count|num)s?": ("trees",),
    r"(learn.*_)?rate|lr|eta|alpha|shrink.*|step(_?size)?|nu": ("rate",),
    r"(attr|feat|col).*(rate|ratio|frac.*|prop.*|share)": ("feature share",),
    r".*(sample|example|row|data).*(rate|ratio|frac.*|prop.*|share)|subsample": ("one",),
    rf"(max_?|{COUNT})(sub_?)?(feat|attr).*|m_?try|(feat|attr).*(size|count|num|per.*)": ("max_features",),
    rf"{COUNT}(class|label).*": ("class count",),
    r"[mnkbt]": ("trees", "max_features", "max_depth"),
    r"(sample_|example_)?weights?|ws?|wts": ("weights",),
    r".*seed|random_state": ("zero",),
    r"rng|generator": ("generator",),
    r"verbose|debug|boost|prun.*": ("false",),
    r"(base_|weak_)?(learner|estimator|classifier|model|tree)(_?(class|cls|type))?": ("learner",),
    r"kwargs|params|options|config|.*_(kwargs|params|args)": ("empty",),
    r"default.*|.*_default|(majority|parent|most_common"
    r"|fallback).*(label|class|value).*": ("default", "nothing"),
    r"parent(_node)?|node|root": ("nothing",),
    r"parent.*|orig.*|full_?data.*": ("X", "nothing"),
    r"(attr|feat|col).*(types?|kinds?)|(is_)?(categorical|discrete).*": ("kinds",),
    r"(attr|feat).*(values|vals|domains?|dict|map)|domains?|values|possible.*": ("domains", "X"),
    r"(used|visited|excluded).*": ("none yet",),
    r"(target|label|class|output|y)_?(attr|name|col|key|field|var|feat|ind|idx).*": ("key",),
    r"(node_|row_|sample_)?(ind(ices|exes|s)|idxs?|ids)": ("rows",),
    rf"(train_?|training_|data_?)?ys?{SET}|(train|training|class|target)_(labels|classes|targets"
    r"|vector|values)|outputs?": ("y",),
    r"(labels|classes|targets|outcomes|answers|responses?)(_.*)?": ("y", "columns", "classes", "key"),
    r"label|target|goal|outcome": ("key", "y"),
    r"(feat|attr|col).*(names?|labels|list|ind.*|ids|idxs?|left|set)|(remaining|available|unused"
    r"|candidate|split).*(feat|attr|col).*|headers?|names|columns|cols": ("columns", "X"),
    r"attr(ibute|ib)?s|a": ("columns", "domains", "X"),
    r"features|feats": ("columns", "X", "domains"),
    rf"(train_?|training_|data_?)?xs?{SET}|.*(data|example|sample|instance|record|point|input"
    r"|observation|feature).*|rows|train.*|df|s|table|frame|matrix": ("X",),
}  # fmt: skip
MODEL = r".*(tree|node|root|model|forest|ens|clf|classifier|learner|stump|hypothes).*|t|dt|h"
POINTS = (
    r".*(data|example|sample|instance|record|point|input|observation|row|query|test|vec|item|entry"
    r"|case).*|x.*|df"
)


def fits(pattern: str, parameter: Parameter) -> bool:
    return bool(re.fullmatch(pattern, words_of(parameter.name)))


def roles(parameter: Parameter, routine: Routine) -> tuple[str, ...]:
    """Of a parameter of something that trains. Empty if its name says nothing."""
    found = roles_by_name(parameter)
    if found == ("max_depth", "zero"):
        has_limit = any(
            each != parameter and roles_by_name(each) == ("max_depth",) for each in routine.parameters
        )
        counts_up = re.search(rf"\b{parameter.name} \+=? 1|1 \+ {parameter.name}\b", routine.text)
        return (
            ("zero",)
            if has_limit or parameter.default == "0" or (counts_up and routine.name[0].islower())
            else found
        )
    return found


def roles_by_name(parameter: Parameter) -> tuple[str, ...]:
    return next((each for pattern, each in ROLES.items() if fits(pattern, parameter)), ())


def criterion_named(text: str) -> str | None:
    return next((name for name, pattern in CRITERIA.items() if re.search(pattern, words_of(text))), None)
