function display(value)
  % Octave calls this for a statement with no semicolon. A flood of those must cost no time.
  global treegrade_displays
  treegrade_displays = treegrade_displays + 1;
  if treegrade_displays <= 10
    try  % An expression has no name, which some versions take for an error.
      printf('%s', regexprep(inputname(1, false), '(.+)', '$1 = '));
    end
    if numel(value) > 60 || iscell(value) || isstruct(value) || isempty(value)
      printf('<%d x %d %s>\n', rows(value), columns(value), class(value));
    elseif rows(value) == 1
      printf('%s\n', strtrim(disp(value)));
    else
      printf('\n');
      disp(value);
    end
  end
end
