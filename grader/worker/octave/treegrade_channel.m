function [incoming, outgoing] = treegrade_channel()
  % The channel arrives as standard input and output. The first call moves it out of the student's way.
  persistent streams
  if isempty(streams)
    mlock();
    nothing = merge(ispc(), 'NUL', '/dev/null');
    streams = [fopen(nothing, 'r'), fopen(nothing, 'w')];
    dup2(stdin, streams(1));
    dup2(stdout, streams(2));
    dup2(fopen(nothing, 'r'), stdin);
    dup2(stderr, stdout);
  end
  incoming = streams(1);
  outgoing = streams(2);
end
