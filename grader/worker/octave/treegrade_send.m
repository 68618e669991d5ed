function treegrade_send(members)
  % Sends a JSON object with these members, after its length.
  [~, outgoing] = treegrade_channel();
  fflush(stdout);
  fwrite(outgoing, numel(members) + 2, 'uint32', 0, 'ieee-le');
  fwrite(outgoing, ['{', members, '}']);
  fflush(outgoing);
end
