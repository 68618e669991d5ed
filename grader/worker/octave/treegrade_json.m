function text = treegrade_json(value)
  % A value as wire.py reads it. Arrays and cells go column by column, so their shapes are reversed.
  if isa(value, 'double') && isreal(value) && ismatrix(value)  % Nearly all are, so they go the short way.
    text = sprintf('{"$":"<f8","shape":[%d,%d],"data":"%s"}', size(value)([2, 1]), base64_encode(full(value)));
    return
  end
  shape = sprintf('%d,', size(value)(end:-1:1))(1:end - 1);
  if isnumeric(value) || islogical(value)
    numbers = full(double(value));
    if iscomplex(numbers)
      numbers(imag(numbers) ~= 0) = NaN;
    end
    text = ['{"$":"<f8","shape":[', shape, '],"data":"', base64_encode(real(numbers)), '"}'];
  elseif iscell(value)
    items = cellfun(@treegrade_json, value, 'UniformOutput', false);
    text = ['{"shape":[', shape, '],"cell":[', sprintf('%s,', items{:})(1:end - 1), ']}'];
  elseif isstruct(value)
    names = fieldnames(value)';
    fields = cellfun(@(name) reshape({value.(name)}, size(value)), names, 'UniformOutput', false);
    text = ['{"struct":', treegrade_json([names; fields]), '}'];
  elseif ischar(value)
    text = ['{"$":"bytes","data":"', base64_encode(uint8(value)), '"}'];
  else
    text = ['{"$":"opaque","type":"', class(value), '"}'];
  end
end
