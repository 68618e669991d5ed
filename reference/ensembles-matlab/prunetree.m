function T = prunetree(T, xTe, y)
% Returns T with the splits removed that do not help on the validation points.

T = prune(T, 1, xTe, y);
end

function [T, errors] = prune(T, node, x, y)
% Prunes the subtree at this node, and counts the errors that it then makes.
errors = sum(y ~= T(1, node));
if T(4, node) == 0
    return
end

left = x(T(2, node), :) <= T(3, node);
[T, leftErrors] = prune(T, T(4, node), x(:, left), y(left));
[T, rightErrors] = prune(T, T(5, node), x(:, ~left), y(~left));
if errors <= leftErrors + rightErrors
    T(4:5, node) = 0;
else
    errors = leftErrors + rightErrors;
end
end
