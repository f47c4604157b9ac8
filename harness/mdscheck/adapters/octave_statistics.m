% cmdscale of Octave's statistics package. Usage: octave-cli -qf octave_statistics.m
1;

function A = unpack(packed)
  if isfield(packed, "file")
    file = fopen(packed.file, "r", "ieee-le");
    A = fread(file, fliplr(packed.shape'), "double").';
    fclose(file);
  elseif all(packed.shape)
    A = reshape(typecast(matlab.net.base64decode(packed.data), "double"), fliplr(packed.shape')).';
  else
    A = zeros(packed.shape');
  end
end

function packed = pack(A)
  packed = struct("shape", size(A), "dtype", "float64", "data", "");
  numbers = reshape(A.', 1, []);
  if iscomplex(A)
    packed.dtype = "complex128";
    numbers = reshape([real(numbers); imag(numbers)], 1, []);
  end
  if numel(A)
    packed.data = base64_encode(numbers);
  end
end

function reply = hello()
  release = pkg("list", "statistics"){1}.version;
  reply = struct("protocol", 1, "name", "octave", "version", release, "language", "octave", "files", true);
  reply.operations = {"classical"};
  reply.conventions.eigenvalues = "all";
  reply.libraries = struct("octave", version(), "statistics", release);
  reply.reproducers.classical = "pkg load statistics\n[Y, e] = cmdscale(D);\nresult = struct('Y', Y(:, 1:min(k, columns(Y))), 'eigenvalues', e);";
end

function reply = classical(D, k)
  lastwarn("");
  try
    began = tic();
    [Y, e] = cmdscale(D);
    seconds = toc(began);
  catch problem
    % Octave has one kind of error, so any is a refusal.
    reply.refused = problem.message;
    return;
  end
  % cmdscale takes no k.
  reply.result = struct("Y", pack(Y(:, 1:min(k, columns(Y)))), "eigenvalues", pack(e));
  reply.warnings = lastwarn();
  reply.seconds = seconds;
end

crash_dumps_octave_core(false);
warning("off", "Octave:shadowed-function");
pkg load statistics
while true
  % fgetl(stdin) would answer one line late.
  try, line = input("", "s"); catch, break; end
  request = jsondecode(line);
  switch request.op
    case "hello"
      reply = hello();
    case "echo"
      reply = struct("result", struct("X", pack(unpack(request.args.X))));
    otherwise
      reply = classical(unpack(request.args.D), request.args.k);
  end
  reply.id = request.id;
  puts([jsonencode(reply) "\n"]);
  fflush(stdout);
end
