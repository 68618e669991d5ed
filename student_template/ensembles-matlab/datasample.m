function [sample, drawn] = datasample(data, k, varargin)
% Given: k random draws from data, and their indices as a row.
%
%   datasample(data, k, dim, 'Replace', true, 'Weights', weights)
%
% All after k is optional. Draws are along the first dimension that is not 1, and with replacement.

dim = find([size(data) ~= 1, true], 1);
if isscalar(data)
    dim = 1;
end
if mod(numel(varargin), 2)
    dim = varargin{1};
    varargin(1) = [];
end
replace = true;
weights = [];
for i = 1:2:numel(varargin)
    if strncmpi(varargin{i}, 'Replace', numel(varargin{i}))
        replace = varargin{i + 1};
    elseif strncmpi(varargin{i}, 'Weights', numel(varargin{i}))
        weights = varargin{i + 1};
    else
        error('datasample knows only the options Replace and Weights');
    end
end

drawn = randsample(size(data, dim), k, replace, weights)';
index = cell(1, max(ndims(data), dim));
index(:) = {':'};
index{dim} = drawn;
sample = data(index{:});
end
