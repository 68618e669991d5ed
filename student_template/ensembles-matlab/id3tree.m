function T = id3tree(xTr, yTr, maxdepth, weights)
% Returns a classification tree, as a 6 x q tree matrix. MATLAB.md describes it.
%
% xTr is d x n, with d, n >= 1. yTr is 1 x n, with labels 1 to K. weights is 1 x n, positive, and need not
% sum to 1. A call may leave off weights (all equal), or both maxdepth (no limit) and weights.
%
% - Every node, inner nodes included, predicts a label of greatest total weight among its points.
% - A node is a leaf exactly when its labels are all equal, its points are all equal, or it is at maxdepth.
% - maxdepth counts levels: 1 gives one leaf, 2 a stump, and Inf sets no limit.
% - Every other node uses a split of lowest weighted entropy on its own points, even one that gains
%   nothing. entropysplit finds such a split. A feature may be used again further down.
% - Points with x(feature) <= cut go left.
% - The root is column 1, a leaf's two links are 0, and every node names its parent (the root names 0).
% - Break ties and order the other nodes as you like.
%
%   T = id3tree([1 2 3], [1 1 2]);
%   T(:, 1)'   % [1 1 2.5 2 3 0]: the root predicts 1 and cuts feature 1 at 2.5. Your links may differ.

error('Not written yet');
end
