function drawn = unidrnd(n, varargin)
  if nargin == 1
    varargin = {size(n)};
  end
  drawn = ceil(n .* rand(varargin{:}));
end
