% An mdscheck adapter. Run it with: mdscheck run 'cmd:octave-cli -qf adapter.m'
1;

% Classical MDS of the matrix D, which may be invalid: empty, not square, NaN.
% Set result.Y to the map, of n rows and k columns, and optionally result.eigenvalues. An error is a refusal.
function result = classical(D, k)
  error("not implemented");  % PLACEHOLDER: result.Y = my_mds(D, k);
end

% To serve another operation, name it here and add a function that takes its arguments in order.
% Each result is a field: place(D, k, new) sets result.Y and result.Z.
function reply = hello()
  reply = struct("protocol", 1, "name", "my-library", "version", "0.0.0", "language", "octave", "files", true);
  reply.operations = {"classical"};
end

% ---- The protocol. Nothing below needs to change. ----

% Arrays travel as base64 of little-endian doubles, row by row, because jsondecode changes last bits.
% A large one comes as the same bytes in a file.
function A = from_packed(packed)
  A = packed;
  if isstruct(packed)
    shape = [packed.shape(:)', 1](1:2);
    if isfield(packed, "file")
      file = fopen(packed.file, "r", "ieee-le");
      A = fread(file, fliplr(shape), "double").';
      fclose(file);
    elseif !all(shape)
      A = zeros(shape);
    else
      numbers = typecast(matlab.net.base64decode(packed.data), merge(strcmp(packed.dtype, "bool"), "logical", "double"));
      A = reshape(numbers, fliplr(shape)).';
    end
  end
end

function packed = to_packed(A, name)
  packed = struct("shape", size(A), "dtype", "float64", "data", "");
  if isscalar(A) && any(strcmp(name, {"fit", "stress"}))
    packed.shape = [];
  end
  numbers = double(reshape(A.', 1, []));
  if iscomplex(A)
    packed.dtype = "complex128";
    numbers = reshape([real(numbers); imag(numbers)], 1, []);
  end
  if numel(A)
    packed.data = base64_encode(numbers);
  end
end

function reply = answer(request)
  if strcmp(request.op, "hello")
    reply = hello();
    return;
  end
  args = cellfun(@from_packed, struct2cell(request.args), "UniformOutput", false);
  lastwarn("");
  began = tic();
  try
    if strcmp(request.op, "echo")
      result.X = args{1};
    else
      result = feval(request.op, args{:});
    end
  catch problem
    reply.refused = problem.message;
    return;
  end
  reply.seconds = toc(began);
  reply.warnings = lastwarn();
  for [value, name] = result
    reply.result.(name) = to_packed(value, name);
  end
end

crash_dumps_octave_core(false);
while true
  % fgetl(stdin) would answer one line late.
  try, line = input("", "s"); catch, break; end
  request = jsondecode(line);
  reply = answer(request);
  reply.id = request.id;
  puts([jsonencode(reply) "\n"]);
  fflush(stdout);
end
