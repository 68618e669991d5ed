function F = forest(x, y, nt)
% Returns a cell array of nt trees, as a row or a column. x is d x n, and y is 1 x n.
%
% - Each tree is an unpruned id3tree of unlimited depth, with all features.
% - Each is grown on its own n uniform draws with replacement. A point drawn twice counts twice.
%   Passing the counts as weights, for the points drawn, is right too.
%
%   F = forest([1 2 3], [1 1 2], 5);
%   numel(F)   % 5

error('Not written yet');
end
