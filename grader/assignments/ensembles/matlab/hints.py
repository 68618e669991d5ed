"""The hints that read differently in MATLAB."""

ROOT = "maxdepth counts levels, so 1 is a single leaf and 2 a stump."
# By label, or by exercise and label where exercises share one. A hint may use its fault's parameters.
HINTS = {
    "tree-transposed": "The matrix has a row per node. It needs a column per node.",
    "default-weights-unhandled": "It works when weights are given. Left off, they are equal: test nargin.",
    "no-split-unhandled": "Equal points cannot be parted, so entropysplit gives feature 0. Make a leaf.",
    "features-from-one": "The feature is one off. Row 2 counts the features from 1, as entropysplit does.",
    "links-from-one": "The child links are one too high. The root is column 1.",
    "minus-one-for-no-link": "A leaf's two links and the root's parent are 0. Any other link is a column.",
    "depth-one-too-many": f"The tree grows one level too far. {ROOT}",
    "depth-one-too-few": f"The tree stops one level early. {ROOT}",
    "depth-zero-is-unlimited": f"maxdepth = 1 was taken for no limit. {ROOT}",
    "depth-counts-nodes": f"maxdepth is limiting the number of nodes. {ROOT}",
    "state-kept-between-calls": "Each call gives a wider matrix. A global or persistent holds old nodes.",
    "keeps-earlier-trees": "The forest grows from call to call. A global or persistent holds old trees.",
    "column-vector": "The values are right, but they form a column. The result must be a row.",
    "axis-lost": "With one tree or one point, the vote ran along the wrong dimension. Name the dimension.",
    "longest-side-as-count": (
        "It fails when there are more features than points. Count them with size(xTe, 2), not with length."
    ),
    "votes-transposed": (
        "It works on a model in another layout than the one that your own code builds. "
        "Are the trees in a row or in a column?"
    ),
    "assumes-heap-order": "The children were looked for at 2i and 2i + 1. Rows 4 and 5 say where they are.",
    "leaf-by-feature": "Feature 1 was taken for a leaf. Only the links mark a leaf.",
    "alphas-truncated": "The alphas lost their fractions. Do not round them.",
    "trees-stacked": "It works when all trees have the same width. They differ, so take them cell by cell.",
    "nt-as-depth": "The trees stop at level nt. What is id3tree's third argument?",
    "draws-without-replacement": (
        "Every tree has equally many different points. Draws with replacement repeat some and miss others: "
        "randsample makes them only if its third argument is true."
    ),
    "wrong-default": "It is right when all is passed. The defaults are nt = 100 and maxdepth = 3.",
    "assumes-node-order": (
        "It depends on the order of the columns. A child may be in any column: only rows 4 and 5 say which."
    ),
    "child-gets-whole-vector": (
        "Below a split, one array still has the parent's length. Part the weights along with x and y."
    ),
    "children-swapped": (
        "The children are the wrong way round. Row 4 leads to the points with x(feature) <= cut."
    ),
    "equal-goes-right": "A point on the cut went right. The rule is x(feature) <= cut goes left.",
    "sides-swapped": "Small values went right. A point with x(feature) <= cut follows the link in row 4.",
    "links-not-renumbered": (
        "Columns were dropped, so later ones moved, but some links still name their old places. "
        "Renumber rows 4 to 6, or leave the removed columns where they are."
    ),
    "parent-is-previous-column": "Row 6 names the column before, which is not always the parent.",
    "parents-missing": "Row 6 is 0 throughout. Each node records the column of its parent there.",
    "unsorted-feature": (
        "It works when the points come sorted. Sort by each feature in turn, and keep the labels in step "
        "with it."
    ),
    "weights-misaligned": (
        "A child's points got the weights of other points. Select the weights just as you select x and y."
    ),
    "returns-argument": "The result is x itself. Check which variable the function returns.",
    "forest/returns-argument": "It returns x as it came. A cell array of trees is due.",
    "boosttree/returns-argument": "It returns x as it came. A cell array of trees and alphas is due.",
    "forest/depth-capped": "Every tree stops at level {depth_cap:depth}. A forest's trees have no limit.",
    "tree-count-off-by-one": "The cell array is always one tree off. Check your loop's range.",
    "resamples": "The first tree changes from run to run. Weight the points; do not draw them.",
    "features-subsampled": (
        "Only some trees find the best feature. Here points are drawn, but features are not."
    ),
    "labels-out-of-step": "Points have other points' labels. x and y need the same draws.",
    "nt-as-sample-size": "Each tree sees nt points. nt counts trees; a sample has n draws.",
    "one-sample-for-all": (
        "All trees have the same points. Is the draw before the loop, or a seed inside it?"
    ),
    "row-never-drawn": "The {missing_end} point is never drawn. Check the bounds of your draw.",
    "samples-the-sample": "Each tree has only points of the one before. Does the loop overwrite x and y?",
    "samples-within-labels": "No label is ever missed. Draw from all the points at once.",
    "too-few-draws": "The samples miss too many points. Each takes exactly n draws.",
    "too-many-draws": "The samples miss too few points. Each takes exactly n draws.",
    "undrawn-rows-kept": "The trees vary, but each has every point. Leave out points not drawn.",
    "draws-balanced": "Over the forest, every point is drawn equally often. Each tree draws on its own.",
    "uneven-draws": "The first and last point are drawn less often. Does it round a number?",
}
