function BDT = boosttree(x, y, nt, maxdepth)
% Returns a cell array of at most nt trees and their alphas, one of each for every round of AdaBoost.

if nargin < 3
    nt = 100;
end
if nargin < 4
    maxdepth = 3;
end
K = max(y);
weights = ones(size(y)) / numel(y);
BDT = cell(0, 2);
for t = 1:nt
    T = id3tree(x, y, maxdepth, weights);
    missed = evaltree(T, x) ~= y;
    err = sum(weights(missed));
    if err >= 1 - 1 / K
        break
    end

    % AdaBoost is SAMME on two labels, with its alphas halved.
    odds = (K - 1) * (1 - err) / max(err, 1e-12);
    alpha = log(odds) / (1 + (K == 2));
    BDT(t, :) = {alpha, T};
    if err == 0
        break
    end
    weights(missed) = weights(missed) * odds;
    weights = weights / sum(weights);
end
end
