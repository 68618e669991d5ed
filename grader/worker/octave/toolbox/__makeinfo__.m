function [text, status] = __makeinfo__(text, varargin)
  % Octave formats some of its errors with another program, which a confined worker cannot start.
  text = regexprep(text, '@\w+|[{}]', '');
  status = 0;
end
