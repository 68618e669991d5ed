function [feature, cut, Hbest] = entropysplit(xTr, yTr, weights)
% Given: the split of lowest entropy. Grading uses the course's copy, so add nothing here.
%
% xTr is d x n, yTr holds n labels, and weights holds n weights on any scale (equal if left off).
% Of a longer yTr or weights, the first n entries are taken, whichever points they belong to.
% Points with x(feature) <= cut go left, and the cut lies midway between two neighbouring values.
% Hbest is the entropy of the two sides, in bits, each counted by its share of the weight.
% A split is returned even when it gains nothing. If all points are equal, the result is 0, 0, Inf.
%
%   [feature, cut, Hbest] = entropysplit([7 7 7; 1 2 3], [1 1 2])   % 2, 2.5, 0

[d, n] = size(xTr);
if nargin < 3 || isempty(weights)
    weights = ones(1, n);
end
if numel(yTr) < n || numel(weights) < n
    error('xTr has %d columns, yTr %d labels and weights %d entries; their lengths must be equal', ...
          n, numel(yTr), numel(weights));
end
yTr = yTr(1:n);
weights = weights(1:n);
feature = 0;
cut = 0;
Hbest = Inf;
if n < 2 || d < 1
    return
end

% mass(i, k) is point i's share of the weight if it is of class k, else 0.
labels = sort(yTr(:));
mass = (yTr(:) == labels([true; diff(labels) ~= 0])') .* (weights(:) / max(sum(weights), 1e-300));

% left(i, j, k) is the weight of class k among the i points that are lowest in feature j.
[values, order] = sort(xTr', 1);
left = cumsum(reshape(mass(order, :), n, d, []), 1);
sides = cat(4, left, left(n, :, :) - left);

% Weight w of a class, on a side of weight W, adds w * log2(W / w) to the entropy.
padded = sides + 1e-30;
entropies = sum(sum(sides .* log2(sum(padded, 3) ./ padded), 3), 4);
entropies([diff(values, 1, 1) == 0; true(1, d)]) = Inf;  % Equal values cannot be parted.

[lowest, best] = min(entropies(:));
if lowest < Inf
    Hbest = lowest;
    feature = ceil(best / n);
    cut = values(best) / 2 + values(best + 1) / 2;
    if cut >= values(best + 1)  % No number lies between the two.
        cut = values(best);
    end
end
end
