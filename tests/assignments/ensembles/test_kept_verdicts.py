"""What a case remembers of right work excuses no other."""

from treegrade.assignments.ensembles.boosting.cases import on_line, read_model
from treegrade.staff.course.built_in import reference_function


def test_trees_that_were_right_before_excuse_neither_an_alpha_nor_a_parent():
    case = on_line([1, 1, -1, -1, 1], 3, 1)
    model = reference_function("ensembles", "boosttree", "boosttree")(case.sample.X, case.sample.y, 3, 1)

    def rules(pairs):
        return [fault.rule for fault in case.faults(read_model(pairs, 1))]

    assert rules(model) == rules([(2 * alpha, T) for alpha, T in model]) == []
    assert rules([*model[:2], (2 * model[2][0], model[2][1])]) == ["alphas"]
    model[0][1][5, 1] = 2
    assert rules(model) == ["first"]
