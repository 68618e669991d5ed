function predictions = evalforest(F, xTe)
% Returns the label that most trees vote for, for each column of xTe, as a 1 x n row.

votes = zeros(numel(F), size(xTe, 2));
for t = 1:numel(F)
    votes(t, :) = evaltree(F{t}, xTe);
end
predictions = mode(votes, 1);
end
