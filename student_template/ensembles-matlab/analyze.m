function result = analyze(kind, truth, predictions)
% Given: analyze('acc', truth, predictions) is the fraction that agree, and 0 for no points.
% With 'abs' in place of 'acc', it is the mean absolute difference.

if ~any(strcmpi(kind, {'acc', 'abs'}))
    error('analyze knows only ''acc'' and ''abs''');
end
if numel(truth) ~= numel(predictions)
    error('there are %d labels but %d predictions; their lengths must be equal', ...
          numel(truth), numel(predictions));
end
if strcmpi(kind, 'acc')
    each = truth(:) == predictions(:);
else
    each = abs(truth(:) - predictions(:));
end
result = sum(each) / max(numel(truth), 1);
end
