"""The ways in which a class or a function might train, and might predict, by its signature."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from .forms import Form, brief, literal
from .functions import Argument, Function, call, combinations, with_variables
from .roles import ASIDE, GROWS, MODEL, POINTS, PREDICTS, TRAINS, criterion_named, fits, roles, roles_by_name
from .work import Definition, Parameter, Routine, Work, words_of

TREE_SETTINGS = ("max_depth", "min_split", "min_leaf", "min_gain")
CONSTANTS = {
    "zero": ("0",),
    "one": ("1.0",),
    "false": ("False",),
    "nothing": ("None",),
    "generator": ("np.random.default_rng(np.random.randint(2**31))",),
    "default": ("y.tolist()[0]",),
    "class count": ("max(3, int(y.max()) + 1)",),
    "classes": ("np.unique(y).tolist()",),
    "rows": ("list(range(len(y)))",),
    "none yet": ("[]", "set()"),
    "kinds": ("[False] * X.shape[1]", "[]"),
    "max_features": ("X.shape[1]",),
    "feature share": ("1.0",),
    "weights": ("weights",),
}
BOTH = "both"
MAX_FILLS = 12  # Of one signature, in one form.
MAX_PREDICTORS = 6
# How a prediction may be wrapped: not at all, in counts by label, or with more beside it.
UNWRAPPINGS = ("{}", "max((counts := {}), key=counts.get)", "{}[0]")


@dataclass(frozen=True)
class Training:
    definition: Definition
    form: Form
    made: tuple[Argument, ...]  # Of the function, or of the constructor.
    method: Routine | None = None
    passed: tuple[Argument, ...] = ()
    keeps: str = (
        ""  # What the method returns is dropped, or kept beside the object (BOTH), or in this attribute.
    )

    def argument(self, role: str) -> Argument | None:
        return next((each for each in (*self.made, *self.passed) if each.role == role), None)

    def with_value(self, role: str, value: str | None, new_role: str | None = None) -> Training:
        def changed(arguments: tuple[Argument, ...]) -> tuple[Argument, ...]:
            return tuple(
                replace(each, role=new_role or role, value=value) if each.role == role else each
                for each in arguments
            )

        return replace(self, made=changed(self.made), passed=changed(self.passed))

    def steps(self) -> tuple[list[str], str]:
        """Statements, and then the expression for the model."""
        made = call(f"code.{self.definition.name}", self.made)
        if not self.method:
            return [], made
        fitted = call(f"model.{self.method.name}", self.passed)
        if self.keeps == BOTH:
            return [f"model = {made}"], f"model, {fitted}"
        return [f"model = {made}", f"model.{self.keeps} = {fitted}" if self.keeps else fitted], "model"

    def function(self) -> Function:
        lines, model = self.steps()
        variables = self.form.variables(self.form.data())
        return Function(("X", "y"), with_variables([*lines, f"return {model}"], variables))

    @property
    def unpacking(self) -> list[str]:
        return ["learner, root = model"] * (self.keeps == BOTH)

    @property
    def models(self) -> tuple[str, ...]:
        """What a parameter for the tree may take."""
        if self.keeps == BOTH:
            return ("root",)
        if self.definition.is_class:
            return (*(f"model.{each}" for each in _holders(self.definition)), "model")
        return "model", "model[0]"


def _holders(definition: Definition) -> list[str]:
    """The attributes in which a class may hold its tree."""
    text = "\n".join(each.text for each in (definition.routine, *definition.methods.values()))
    return list(
        dict.fromkeys(re.findall(r"(?i)\bself\.(\w*(?:root|tree|model)_?(?:node)?)(?::[^=\n]+)? = ", text))
    )[:2]


def trainers(definition: Definition) -> list[Routine | None]:
    """A class's methods that may train it. None stands for a function, or for a constructor alone."""
    found = [
        each
        for each in definition.methods.values()
        if not (each.name.startswith("_") or each.is_called(ASIDE))
        and (each.is_called(f"{TRAINS}|{GROWS}") or (each.is_called("^split") and not each.parameters))
    ]
    found.sort(
        key=lambda each: (not each.is_called(r"^(fit|train|learn|add_?evidence)"), not each.is_called(TRAINS))
    )
    has_data = any({"X", "y"} & {*roles(each, definition.routine)} for each in definition.routine.parameters)
    return [*found[:3], *[None] * (has_data or not definition.is_class)]


def criterion_options(work: Work, definition: Definition) -> dict[str, str]:
    """Expressions that may select a criterion, each with the one that its name suggests."""
    texts = [each for each in work.constants(definition) if isinstance(each, str) and len(each) < 25]
    found = {literal(each): criterion_named(each) for each in texts if each.count(" ") < 2}
    beside = work.files_of([definition])
    functions = (each for each in work.offered if each.path in beside and not each.is_class)
    found |= {f"code.{each.name}": criterion_named(each.name) for each in functions}
    return {expression: name for expression, name in found.items() if name}


def _functions_like(work: Work, parameter: Parameter) -> list[str]:
    """Those that share most words with a parameter that takes a function."""
    wanted = set(words_of(parameter.name).split("_"))
    shared = {
        each.name: len(wanted & {*words_of(each.name).split("_")})
        for each in work.offered
        if not each.is_class
    }
    return [
        f"code.{name}" for name in sorted(shared, key=lambda name: -shared[name])[:2] if shared[name]
    ] or ["None"]


def _choices(work: Work, definition: Definition, parameter: Parameter) -> list[str]:
    """The words with which the code compares a parameter."""
    text = "\n".join(each.text for each in work.reach(definition))
    return list(
        map(literal, dict.fromkeys(re.findall(rf"\b{parameter.name} *[=!]= *['\"]([\w -]+)['\"]", text)))
    )[:3]


def _keyed_settings(work: Work, definition: Definition, wanted: Mapping[str, Sequence[str]]) -> str:
    """A dict of the settings that the code looks up by name."""
    keys = [
        each for each in work.constants(definition) if isinstance(each, str) and re.fullmatch(r"\w{4,}", each)
    ]
    text = "\n".join(each.text for each in work.reach(definition))
    keys = [
        each for each in keys if re.search(rf"(params|kwargs|args|options|config)(\[|\.get\().{each}\b", text)
    ]
    found = {key: role for key in keys for role in roles_by_name(Parameter(key))[:1] if role in wanted}
    return f"{{{', '.join(f'{literal(key)}: {role}' for key, role in found.items())}}}"


def trainings(
    work: Work, definition: Definition, form: Form, values: Mapping[str, Sequence[str]]
) -> Iterator[Training]:
    """`values` are the expressions for further roles. These are passed even where there is a default."""
    wanted = {**{each: (each,) for each in TREE_SETTINGS}, **values}
    kinds = [
        each
        for each in work.constants(definition)
        if re.fullmatch(r"(?i)real|contin\w*|numeri\w*", str(each))
    ]
    domain = "{{{0}: np.unique(X[:, j]{1}).tolist() for j{2}}}"
    text = ".astype(str)" * form.is_text
    by_name, by_number = (
        domain.format("name", text, ", name in enumerate(names)"),
        domain.format("j", text, " in range(X.shape[1])"),
    )
    known = {
        **CONSTANTS,
        "X": (brief(form.data()),),
        "y": (form.written(form.labels),) if form.labels else (),
        "key": (form.key,) if form.table and "<key>" in form.table + "<key>" * (form.key[0] != '"') else (),
        "columns": (*form.columns, f"set({form.columns[0]})", f"[*names, {form.key}]"),
        "domains": (by_name if form.columns[0] == "names" else by_number,),
        "kinds": (*(f"[{literal(each)}] * X.shape[1]" for each in kinds[:1]), *CONSTANTS["kinds"]),
        "criterion": tuple(criterion_options(work, definition))[:3],
        "empty": (_keyed_settings(work, definition, wanted),),
        **wanted,
    }

    def options(parameter: Parameter, routine: Routine, place: int) -> list[Argument]:
        found = roles(parameter, routine)
        found = ("max_depth",) if len(found) > 1 and found[0] == "trees" and not values else found
        if parameter.default is None:
            if fits(r".*_(f|fn|fun|func|function)", parameter) and "criterion" not in found:
                return [Argument(parameter, "", each) for each in _functions_like(work, parameter)]
            if not found and (choices := _choices(work, definition, parameter)):
                return [Argument(parameter, "", each) for each in choices]
            found = found or (*("X", "y")[place : place + 1], "columns", "zero", "nothing")
            found = (*found, "nothing") if not any(map(known.get, found)) else found
            return [Argument(parameter, role, value) for role in found for value in known.get(role, ())]
        default = Argument(parameter, (*found, "")[0], None)
        given = [Argument(parameter, role, value) for role in found[:2] for value in known.get(role, ())[:1]]
        if len(parameter.name) == 1 and values and default.role in wanted:
            return [*given, default]
        if (default.role in wanted and len(parameter.name) > 1) or default.role == "key":
            return given[:1] or [default]
        if default.role in ("X", "y"):
            return (
                [*given, default]
                if routine is not definition.routine or not definition.methods
                else [default, *given]
            )
        return [default, *(each for each in given if each.role in ("X", "columns", *wanted))]

    def fit(found: list[str]) -> bool:
        is_once = all(found.count(each) <= 1 for each in (*TREE_SETTINGS, "trees"))
        return (
            "X" in found
            and (not values or bool({"trees", "empty"} & {*found}))
            and ("y" in found) == bool(form.labels)
            and is_once
        )

    count = len(definition.routine.parameters)
    for method in trainers(definition):
        routines = [definition.routine, *filter(None, [method])]
        listed = [
            options(each, routine, at) for routine in routines for at, each in enumerate(routine.parameters)
        ]
        for chosen in combinations(listed, fit, MAX_FILLS):
            training = Training(definition, form, chosen[:count], method, chosen[count:])
            yield training
            if method and method.gives_a_value:
                yield from (replace(training, keeps=each) for each in (BOTH, *_holders(definition)))


def receivers(work: Work, training: Training, pattern: str) -> Iterator[tuple[Definition, str, Routine]]:
    """What has such a name and may work on the model: its owner, how it is reached, and its signature."""
    own, is_both = training.definition, training.keeps == BOTH

    def named(routines: Sequence[Routine]) -> list[Routine]:
        found = [each for each in routines if each.is_called(pattern) and each is not training.method]
        found = [each for each in found if each.name == "__call__" or not each.name.startswith("_")]
        return sorted(
            found, key=lambda each: (not each.is_called("^(predict|classify|query|prune)$"), len(each.name))
        )

    yield from ((own, "learner" if is_both else "model", each) for each in named([*own.methods.values()]))
    beside, used = work.files_of([own]), work.reached(own)
    near = [
        each
        for each in work.offered
        if each is not own and (each.path in beside or own.path in work.beside(each.path))
    ]
    functions = {each.routine: each for each in near or work.offered if not each.is_class and each is not own}
    ranked = named([*functions])
    # `predict_forest` goes with `grow_forest`.
    ranked.sort(key=lambda each: _topics(each.name) != _topics(own.name))
    yield from ((functions[each], "code", each) for each in ranked)
    if is_both or not own.is_class:
        for node in (each for each in (*used, own) if each.is_class and each in work.offered):
            yield from (
                (node, "root" if is_both else "model", each) for each in named([*node.methods.values()])
            )


def _topics(name: str) -> set[str]:
    return {
        "boost" if each[0] == "g" else each for each in re.findall("forest|bag|boost|gb|ens", name.lower())
    }


def predictors(work: Work, training: Training) -> list[tuple[Definition, str, Routine]]:
    """By name, and then by taking a tree and a point."""
    found = [
        each
        for each in receivers(work, training, ".")
        if each[2].is_called("^(predict|classif)(?!.*proba)")
        or not each[2].is_called(f"{ASIDE}|^(fit|train|build|grow)")
    ]
    named = [each for each in found if each[2].is_called(PREDICTS)]
    return (named or [each for each in found if _takes_tree_and_point(each[2])])[:MAX_PREDICTORS]


def _takes_tree_and_point(routine: Routine) -> bool:
    required = [each for each in routine.parameters if each.default is None]
    return len(required) == 2 and all(any(fits(kind, each) for each in required) for kind in (MODEL, POINTS))


def predictions(work: Work, training: Training) -> Iterator[tuple[Definition, list[Function]]]:
    """Each list differs only in how it unwraps the result."""
    form = training.form
    for owner, receiver, routine in predictors(work, training):

        def options(
            parameter: Parameter, routine: Routine = routine, receiver: str = receiver
        ) -> list[Argument]:
            models = [Argument(parameter, "model", each) for each in training.models]
            points, found = Argument(parameter, "X", "<points>"), roles(parameter, routine)
            votes = [Argument(parameter, "", f"model[{each}]") for each in (1, 0, 2)]
            is_votes = bool({"rate", "weights"} & {*found}) or fits(
                "alphas|betas|votes|init.*|f_?0|base.*|start", parameter
            )
            if parameter.default is not None:
                default = Argument(parameter, "", None)
                if is_votes and receiver == "code":
                    return [*votes[:2], default]
                return [
                    default,
                    *([points] if fits(POINTS, parameter) else models if fits(MODEL, parameter) else []),
                ]
            if is_votes or fits(MODEL, parameter):
                return votes if is_votes else [*models, *(replace(each, role="model") for each in votes[:1])]
            others = [Argument(parameter, "", each) for each in (*form.columns, "None")]
            if "columns" in found or "key" in found:
                return [*([Argument(parameter, "", form.key)] if found[0] == "key" else others), points]
            return [points] if fits(POINTS, parameter) else [points, *models, *others[-1:]]

        def fit(found: list[str], receiver: str = receiver) -> bool:
            needs_model = receiver in ("code", "learner")
            return found.count("X") == 1 and needs_model <= found.count("model") <= 1

        for chosen in combinations(list(map(options, routine.parameters)), fit, 4):
            text = call(f"{receiver}.{routine.name}".removesuffix(".__call__"), chosen)
            for data, loop in form.queries():
                at_once = [each.format(text.replace("<points>", brief(data))) for each in UNWRAPPINGS[::2]]
                singly = [
                    f"[{each.format(text.replace('<points>', 'x'))} for {loop}]" for each in UNWRAPPINGS
                ]
                for ways in (at_once, singly):
                    bodies = (
                        with_variables([*training.unpacking, f"return {each}"], form.variables(data))
                        for each in ways
                    )
                    yield owner, [Function(("model", "X"), body) for body in bodies]
