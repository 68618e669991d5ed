function predictions = evalboost(BDT, xTe)
% Returns the label with the greatest total alpha, for each column of xTe, as a 1 x n row.

alphas = [BDT{:, 1}];
votes = zeros(numel(alphas), size(xTe, 2));
for t = 1:numel(alphas)
    votes(t, :) = evaltree(BDT{t, 2}, xTe);
end

totals = zeros(max(votes(:)), size(xTe, 2));
for label = 1:size(totals, 1)
    totals(label, :) = alphas * (votes == label);
end
[~, predictions] = max(totals, [], 1);
end
