function table = tabulate(x)
  % A row of value, count and percentage for each value, or for each of 1:max(x) if all are counting numbers.
  x = double(x(~isnan(x)))(:);
  values = unique(x);
  if all(x >= 1 & x == round(x))
    values = (1:max(x))';
  end
  counts = sum(values == x', 2);
  table = [values, counts, 100 * counts / numel(x)];
end
