function F = forest(x, y, nt)
% Returns a cell array of nt trees, as a row or a column.

n = size(x, 2);
F = cell(1, nt);
for t = 1:nt
    drawn = randsample(n, n, true);
    F{t} = id3tree(x(:, drawn), y(:, drawn));
end
end
