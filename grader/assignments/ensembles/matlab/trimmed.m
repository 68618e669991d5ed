function value = trimmed(value)
  % Cuts padded tree matrices down to their reachable columns, as trees/trim.py does for Python.
  if iscell(value)
    for i = find(cellfun('size', value, 2) > 500 | cellfun('isclass', value, 'cell'))(:)'
      value{i} = trimmed(value{i});
    end
  elseif isstruct(value)
    value = reshape(cell2struct(trimmed(struct2cell(value)), fieldnames(value), 1), size(value));
  elseif isnumeric(value) && ismatrix(value) && rows(value) == 6 && columns(value) > 500
    reached = fresh = 1;
    while ~isempty(fresh)
      links = sort(real(full(value(4:5, fresh)))(:))';
      % As setdiff would, which takes ten times as long.
      is_new = [true, diff(links) ~= 0] & ~lookup(sort(reached), links, 'b');
      fresh = links(is_new & links >= 1 & links <= columns(value) & links == round(links));
      reached = [reached, fresh(:)'];
    end
    value = {'trimmed', reached, value(:, reached)};
  end
end
