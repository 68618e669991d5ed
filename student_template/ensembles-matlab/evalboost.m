function predictions = evalboost(BDT, xTe)
% Returns the label with the greatest total alpha, for each column of xTe, as a 1 x n row.
%
% - BDT is laid out as your boosttree returns it. It holds at least one tree, and xTe at least one point.
% - The trees may predict any two of the labels 1 to K, such as 1 and 3. For the extra credit, any number.
% - An alpha may be 0. Break ties as you like.
%
%   evalboost({0.5, [1 0 0 0 0 0]'; 2, [3 0 0 0 0 0]'; 1, [1 0 0 0 0 0]'}, [5 6])   % [3 3]

error('Not written yet');
end
