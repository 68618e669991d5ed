function predictions = evaltree(T, xTe)
% Returns the tree's prediction for each column of xTe, as a 1 x n row.

predictions = zeros(1, size(xTe, 2));
for i = 1:size(xTe, 2)
    node = 1;
    while T(4, node) ~= 0
        if xTe(T(2, node), i) <= T(3, node)
            node = T(4, node);
        else
            node = T(5, node);
        end
    end
    predictions(i) = T(1, node);
end
end
