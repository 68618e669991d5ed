function sample = randsample(population, k, replace, weights)
% Given: k random draws from a vector, or from 1:population if that is one number.
%
% Draws are without replacement unless replace is true, and uniform unless weights are given.
% Draws from 1:population form a column. Draws from a vector lie as it does.

if isscalar(population)
    population = (1:population)';
end
n = numel(population);
if nargin < 4
    weights = [];
end
if ~isempty(weights) && numel(weights) ~= n
    error('there are %d items but %d weights; their lengths must be equal', n, numel(weights));
end

if nargin < 3 || isempty(replace) || ~replace
    if k > n
        error('%d draws without replacement need more than %d items', k, n);
    elseif isempty(weights)
        drawn = randperm(n, k);
    else
        [~, order] = sort(-log(rand(n, 1)) ./ weights(:));  % A race, which heavy items tend to win.
        drawn = order(1:k);
    end
elseif isempty(weights)
    drawn = ceil(n * rand(k, 1));
else
    edges = cumsum(weights(:));
    drawn = 1 + sum(rand(k, 1) * edges(end) > edges', 2);
end
sample = population(drawn(:));
end
