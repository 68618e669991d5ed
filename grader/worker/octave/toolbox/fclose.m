function status = fclose(stream)
  % Closing all would close the channel to the judge.
  status = 0;
  if ~ischar(stream)
    status = builtin('fclose', stream);
  end
end
