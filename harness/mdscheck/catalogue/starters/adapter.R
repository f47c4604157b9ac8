# An mdscheck adapter. Run it with: mdscheck run 'cmd:Rscript adapter.R'

# Classical MDS of the matrix D, which may be invalid: empty, not square, NaN.
# Return a list with the map Y, of n rows and k columns, and optionally eigenvalues. An error is a refusal.
classical <- function(D, k) {
  stop("not implemented")  # PLACEHOLDER: list(Y = mylibrary::mds(D, k))
}

# To serve another operation, add a function whose arguments have the protocol's names. It returns its results
# by name, as in: place <- function(D, k, new) list(Y = ..., Z = ...)
operations <- list(classical = classical)

hello <- list(
  protocol = 1, name = "my-library", version = "0.0.0", language = "r", files = TRUE,
  operations = I(names(operations))
)

# ---- The protocol. Nothing below needs to change. ----

# Arrays travel as base64 of little-endian doubles, row by row, because jsonlite rounds numbers.
# A large one comes as the same bytes in a file.
unpack <- function(value) {
  if (!is.list(value)) return(value)
  shape <- unlist(value$shape)
  bytes <- if (is.null(value$file)) jsonlite::base64_dec(value$data) else value$file
  numbers <- if (value$dtype == "bool") as.logical(bytes) else readBin(bytes, "double", prod(shape), endian = "little")
  if (length(shape) == 2) matrix(numbers, shape[1], shape[2], byrow = TRUE) else numbers
}

pack <- function(value) {
  shape <- if (is.matrix(value)) dim(value) else if (length(value) == 1) integer() else length(value)
  numbers <- as.vector(t(value))
  bytes <- writeBin(if (is.complex(numbers)) numbers else as.double(numbers), raw(), endian = "little")
  dtype <- if (is.complex(numbers)) "complex128" else "float64"
  list(shape = I(shape), dtype = dtype, data = gsub("\n", "", jsonlite::base64_enc(bytes), fixed = TRUE))
}

answer <- function(request) {
  if (request$op == "hello") return(hello)
  args <- lapply(request$args, unpack)
  if (request$op == "echo") return(list(result = lapply(args, pack)))
  warned <- character()
  note <- function(warning) {
    warned <<- c(warned, conditionMessage(warning))
    invokeRestart("muffleWarning")
  }
  began <- as.numeric(Sys.time())
  result <- tryCatch(withCallingHandlers(do.call(operations[[request$op]], args), warning = note), error = identity)
  seconds <- as.numeric(Sys.time()) - began
  if (inherits(result, "error")) return(list(refused = conditionMessage(result)))
  if (!is.list(result)) result <- list(Y = result)
  list(result = lapply(Filter(Negate(is.null), result), pack), warnings = I(warned), seconds = seconds)
}

requests <- file("stdin", "r")
while (length(line <- readLines(requests, n = 1))) {
  request <- jsonlite::parse_json(line)
  reply <- c(list(id = request$id), answer(request))
  cat(jsonlite::toJSON(reply, auto_unbox = TRUE, digits = NA), "\n", sep = "")
  flush(stdout())
}
