function BDT = boosttree(x, y, nt, maxdepth)
% Returns a cell array of at most nt trees and their alphas, one of each for every round of AdaBoost.
%
% x is d x n. y is 1 x n, and holds the labels 1 and 2. A call may leave off maxdepth (3 levels; 4 is
% accepted too), or both nt (100) and maxdepth. MATLAB.md lists the layouts that BDT may have.
%
% - The weights start equal. Boost by reweighting, not by resampling.
% - Each tree is an id3tree with this maxdepth and the round's weights. It predicts the original labels.
% - err is the share of the total weight on the points that the tree gets wrong.
% - alpha = log((1 - err) / err) / 2.
% - For the next round, multiply the weights of wrong points by exp(alpha) and the others by exp(-alpha),
%   on any common scale.
% - Run all nt rounds, with two exceptions, at which you may stop or go on. At err = 0, keep the tree,
%   with a finite alpha > 0. At err >= 1/2, drop the tree, or keep it with alpha 0.
% - You may scale all returned alphas by one positive factor, and smooth err by up to 1e-6.
%
% Extra credit, if your course offers it: SAMME, when y holds K >= 3 labels. There,
% alpha = log((1 - err) / err) + log(K - 1), only the weights of wrong points are multiplied, by exp(alpha),
% and err >= 1 - 1/K takes the place of err >= 1/2.
%
%   BDT = boosttree([1 2 3 4 5], [1 1 2 1 1], 1, 2);   % One stump, with alpha 0.693: it gets one point wrong.

error('Not written yet');
end
