function predictions = evalforest(F, xTe)
% Returns the label that most trees vote for, for each column of xTe, as a 1 x n row.
%
% - F is laid out as your forest returns it. It may hold a single tree, and xTe a single point.
% - There may be any number of labels, and the trees need not predict all of them. Break ties as you like.
%
%   evalforest({[3 0 0 0 0 0]', [1 0 0 0 0 0]', [3 0 0 0 0 0]'}, [5 6])   % [3 3]

error('Not written yet');
end
