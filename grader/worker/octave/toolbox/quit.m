function quit(varargin)
  % Tells the grader that the student's code, and nothing else, is ending the worker.
  treegrade_send('"event":"exit"');
  builtin('quit', varargin{:});
end
