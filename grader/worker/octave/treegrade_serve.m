function treegrade_serve()
  % Answers the judge's requests. It must run in Octave 6, which Gradescope's image has.
  mlock();
  treegrade_channel();
  warning('off', 'all');
  crash_dumps_octave_core(false);
  max_recursion_depth(500);  % As in MATLAB.
  home = pwd();
  addpath(fullfile(home, 'given'), fullfile(home, 'work'), fullfile(home, 'toolbox'), home);
  replaced = {};
  treegrade_send('"ready":true');
  while true
    request = treegrade_receive();
    if ~isfield(request, 'action')
      continue  % It answers a question that the student's code wrote to the channel.
    elseif strcmp(request.action, 'call')
      reply = call(request);
    else
      cellfun(@(name) rmpath(fullfile(home, 'stand_ins', name)), replaced);
      cellfun(@(name) addpath(fullfile(home, 'stand_ins', name)), request.stand_ins, 'UniformOutput', false);
      cellfun(@clear, [replaced, request.stand_ins]);
      replaced = request.stand_ins;
      reply = '"value":null';
    end
    treegrade_send(sprintf('%s,"serial":%d', reply, request.serial));
  end
end

function reply = call(request)
  global treegrade_displays
  treegrade_displays = 0;
  rand('state', request.seed);
  randn('state', request.seed);
  try
    value = feval(request.name, request.args{:});
    if ~isempty(request.via)
      value = feval(request.via, value);
    end
    reply = ['"value":', treegrade_json(value)];
  catch failure
    frames = failure.stack(1:min(end, 20));
    places = [{frames.file}; {frames.line}];
    reply = ['"failure":', treegrade_json([{failure.message}, places(:)'])];
  end
end
