function value = treegrade_ask(name, args)
  % Hands a call of the student's function to the judge's right one.
  treegrade_send(['"stand_in":"', name, '","args":', treegrade_json(args)]);
  reply = treegrade_receive();
  if isfield(reply, 'error')
    error('%s', reply.error);
  end
  value = reply.value;
end
