"""Marks the regression tree on the student's own cut, and the prediction on their own neighbours."""

from collections.abc import Iterator
from statistics import fmean, median

from ..instance import Instance, Regression
from ..parts import line_keys
from ..reading import Answers
from . import slips, solve
from .marker import Marker, spelled

TOLERANCE = 0.01
MEANS = "left mean", "right mean"


def readings(answers: Answers, instance: Instance) -> Iterator[Marker]:
    case, own = instance.regression, answers.values.get("cut")
    best = solve.least(solve.cut_errors(case))
    same = [cut for cut in best if own is not None and solve.sides(case, cut) == solve.sides(case, own)]
    if own is not None and all(solve.sides(case, own)):
        yield Predictions(answers, case, own, parts_rightly=bool(same), astray=not same)
    for cut in same or best:
        yield Predictions(answers, case, cut, parts_rightly=bool(same), astray=False)


class Predictions(Marker):
    def __init__(
        self, answers: Answers, case: Regression, cut: float, parts_rightly: bool, astray: bool
    ) -> None:
        super().__init__("regression", answers, line_keys("regression"), TOLERANCE)
        self.case = case
        slipped = [(slips.NOT_MIDWAY, self.own["cut"])] if parts_rightly else []
        self.mark("cut", [float(each) for each in solve.least(solve.cut_errors(case))], slipped=slipped)
        self._tree(cut, astray)
        self._neighbours()

    def _tree(self, cut: float, astray: bool) -> None:
        sides = solve.sides(self.case, cut)
        xs = [x for x, _ in self.case.points]
        means = [fmean(side) for side in sides]
        for key, mean, ys, own_xs in zip(
            MEANS, means, sides, (xs[: len(sides[0])], xs[len(sides[0]) :]), strict=True
        ):
            slipped = [(slips.MEDIAN, median(ys)), (slips.MEAN_OF_X, fmean(own_xs))]
            self.mark(key, [mean], slipped=slipped, astray=astray)
        own = means
        if self.is_basis(MEANS):
            own = [self.own.get(key, mean) for key, mean in zip(MEANS, means, strict=True)]

        def residuals(centres: list[float]) -> list[float]:
            return [abs(y - centre) for side, centre in zip(sides, centres, strict=True) for y in side]

        error, own_error = (sum(each**2 for each in residuals(centres)) for centres in (means, own))
        slipped = [(slips.AVERAGED, error / len(xs)), (slips.ABSOLUTE, sum(residuals(means)))]
        self.mark("squared error", [error], [own_error], slipped, astray)
        side = int(self.case.query > cut)
        self.mark(
            "tree prediction", [means[side]], [own[side]], [(slips.OTHER_SIDE, means[1 - side])], astray
        )

    def _neighbours(self) -> None:
        points, own = dict(self.case.points), self.own.get("neighbours", [])
        groups = [[x for x, _ in group] for group in solve.neighbourhoods(self.case)]
        is_named_by_y = any(sorted(own) == sorted(points[x] for x in group) for group in groups)
        shown = " or ".join(map(spelled, groups))
        if is_right := sorted(own) in groups:
            groups = [own]
        self.mark("neighbours", groups, slipped=[(slips.TARGETS, own)] * is_named_by_y, shown=shown)
        follows = []
        if not is_right and len(set(own)) == len(own) > 1 and set(own) <= points.keys():
            follows = [fmean([points[x] for x in own])]
        ys = [[points[x] for x in group] for group in groups]
        slipped = [(slips.MEAN_OF_X, fmean(groups[0])), (slips.MEDIAN, median(ys[0]))]
        self.mark("knn prediction", [fmean(each) for each in ys], follows, slipped)
