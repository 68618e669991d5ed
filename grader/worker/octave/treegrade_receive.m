function message = treegrade_receive()
  % The judge writes each message as an expression, since Octave 6 cannot read JSON.
  incoming = treegrade_channel();
  count = fread(incoming, 1, 'uint32', 0, 'ieee-le');
  if isempty(count)
    exit(0);
  end
  message = eval(fread(incoming, [1, count], 'char=>char'));
end
