# An mdscheck adapter. Run it with: mdscheck run 'cmd:julia --startup-file=no adapter.jl'
using Base64, Logging

# Classical MDS of the matrix D, which may be invalid: empty, not square, NaN.
# Return a named tuple with the map Y, of n rows and k columns, and optionally eigenvalues.
# Many Julia libraries keep one point in each column: use permutedims on their result.
function classical(; D, k)
    error("not implemented")  # PLACEHOLDER: return (Y = MyLibrary.mds(D, k),)
end

# To serve another operation, add a function whose keyword arguments have the protocol's names, such as
# weighted(; D, k, w) or place(; D, k, new).
const OPERATIONS = Dict("classical" => classical)

const HELLO = (
    protocol = 1,
    name = "my-library",
    version = "0.0.0",
    language = "julia",
    files = true,
    operations = collect(keys(OPERATIONS)),
)

# The errors by which your library rejects input on purpose. Any other is a crash.
const Refusal = Union{ArgumentError,ErrorException}

# ---- The protocol. Nothing below needs to change. ----

# Julia's standard library has no JSON. Requests need little of it: no text in them has an escape.
function parse_request(line)
    tokens = String[]
    at = 1
    while at <= ncodeunits(line)
        if line[at] == '"'
            last = findnext('"', line, at + 1)
        elseif line[at] in "{}[],: "
            last = at
        else
            last = findnext(in(",]} "), line, at) - 1
        end
        line[at] in ",: " || push!(tokens, line[at:last])
        at = last + 1
    end
    return parse_value!(tokens)
end

function parse_value!(tokens)
    token = popfirst!(tokens)
    if token in ("{", "[")
        items = []
        while !(first(tokens) in ("}", "]"))
            push!(items, parse_value!(tokens))
        end
        popfirst!(tokens)
        return token == "[" ? items : Dict{String,Any}(zip(items[1:2:end], items[2:2:end]))
    end
    startswith(token, '"') && return String(chop(token; head = 1))
    token == "null" && return nothing
    token in ("true", "false") && return token == "true"
    return something(tryparse(Int, token), parse(Float64, token))
end

json(value::Real) = string(value)
json(::Nothing) = "null"
json(values::Union{AbstractVector,Tuple}) = "[" * join((json(value) for value in values), ",") * "]"
json(object::Union{AbstractDict,NamedTuple}) =
    "{" * join((json(string(name)) * ":" * json(value) for (name, value) in pairs(object)), ",") * "}"
json(text::AbstractString) =
    "\"" * replace(text, r"[\"\\\x00-\x1f]" => found -> "\\u" * string(Int(found[1]); base = 16, pad = 4)) * "\""

# Arrays travel as base64 of little-endian doubles, row by row. Julia keeps them column by column.
# A large one comes as the same bytes in a file.
unpack(value) = value
function unpack(packed::Dict)
    bytes = haskey(packed, "file") ? read(packed["file"]) : base64decode(packed["data"])
    flat = packed["dtype"] == "bool" ? Bool.(bytes) : ltoh.(reinterpret(Float64, bytes))
    shape = packed["shape"]
    return length(shape) == 2 ? permutedims(reshape(flat, shape[2], shape[1])) : flat
end

function pack(value)
    flat = vec(collect(ndims(value) == 2 ? permutedims(value) : value))
    is_complex = eltype(flat) <: Complex
    numbers = is_complex ? reinterpret(Float64, ComplexF64.(flat)) : Float64.(flat)
    dtype = is_complex ? "complex128" : "float64"
    return Dict("shape" => collect(Int, size(value)), "dtype" => dtype, "data" => base64encode(htol.(numbers)))
end

function answer(request)
    request["op"] == "hello" && return HELLO
    args = Dict{Symbol,Any}(Symbol(name) => unpack(value) for (name, value) in request["args"])
    log = IOBuffer()
    try
        seconds = @elapsed result = with_logger(SimpleLogger(log, Logging.Warn)) do
            request["op"] == "echo" ? args : OPERATIONS[request["op"]](; args...)
        end
        named = result isa AbstractArray ? (Y = result,) : result
        packed = Dict(name => pack(value) for (name, value) in pairs(named) if value !== nothing)
        warned = String(take!(log))
        return (result = packed, warnings = isempty(warned) ? String[] : [warned], seconds = seconds)
    catch problem
        message = sprint(showerror, problem)
        return problem isa Refusal ? (refused = message,) : (crashed = message,)
    end
end

for line in eachline(stdin)
    request = parse_request(line)
    println(json(merge((id = request["id"],), answer(request))))
    flush(stdout)
end
