function T = prunetree(T, xTe, y)
% Returns T with the splits removed that do not help on the validation points. MATLAB.md describes T.
%
% - Some inner nodes become leaves, with both links 0. Each keeps its stored prediction and its parent.
% - A new leaf errs no more, on the validation points that reach it, than its subtree did.
% - No split with two leaves is left whose removal would not raise the error. So a tie prunes, a split
%   that no point reaches goes, and pruning goes on upwards, as far as the root.
% - The nodes may be in any order. Unreachable columns, and rows 2 and 3 of a leaf, may hold anything.
% - T may be a single leaf. Removed columns may stay, or go if you renumber the links.
%
%   T = prunetree([1 1 2; 1 0 0; 2.5 0 0; 2 0 0; 3 0 0; 0 1 1], [1 3], [1 1]);
%   T(4:5, 1)'   % [0 0]: the split only adds an error, so the root is now a leaf.

error('Not written yet');
end
