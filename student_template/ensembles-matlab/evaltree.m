function predictions = evaltree(T, xTe)
% Returns the tree's prediction for each column of xTe, as a 1 x n row. MATLAB.md describes the tree matrix.
%
% - A point starts at column 1. It goes left if x(feature) <= cut, else right, until both links are 0.
% - The nodes may be in any order. Unreachable columns, and rows 2 and 3 of a leaf, may hold anything.
% - The tree may be a single leaf, or 61 levels deep. xTe may be a single point.
%
%   evaltree([1 1 2; 1 0 0; 2.5 0 0; 2 0 0; 3 0 0; 0 1 1], [2.5 3])   % [1 2]

error('Not written yet');
end
