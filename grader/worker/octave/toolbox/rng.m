function state = rng(seed, varargin)
  % Octave 6 lacks it, and later ones would let 'shuffle' make a grade depend on the clock.
  state = struct('State', rand('state'));
  if nargin && isstruct(seed)
    rand('state', seed.State);
  elseif nargin && isnumeric(seed)
    rand('state', seed);
  elseif nargin && strcmpi(seed, 'default')
    rand('state', 0);
  end
end
