function total = nansum(x, varargin)
  x(isnan(x)) = 0;
  total = sum(x, varargin{:});
end
