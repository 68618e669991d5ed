function T = id3tree(xTr, yTr, maxdepth, weights)
% Returns a classification tree, as a 6 x q tree matrix.

if nargin < 3
    maxdepth = Inf;
end
if nargin < 4
    weights = ones(1, size(xTr, 2));
end
T = grow(zeros(6, 0), 0, xTr, yTr, maxdepth, weights);
end

function T = grow(T, parent, x, y, levels, weights)
% Appends the subtree for these points to T.
node = size(T, 2) + 1;
[~, heaviest] = max(weights * (y' == y));
T(:, node) = [y(heaviest); 0; 0; 0; 0; parent];
if levels <= 1 || all(y == y(1))
    return
end
[feature, cut] = entropysplit(x, y, weights);
if feature == 0
    return
end

left = x(feature, :) <= cut;
T(2:4, node) = [feature; cut; node + 1];
T = grow(T, node, x(:, left), y(left), levels - 1, weights(left));
T(5, node) = size(T, 2) + 1;
T = grow(T, node, x(:, ~left), y(~left), levels - 1, weights(~left));
end
