# The R targets. Usage: Rscript r.R cmdscale|vegan|ape|ade4|MASS
#
# Each operation is an expression over the request's arguments. It is also printed as the reproducer.

cutoff <- sqrt(.Machine$double.eps)

# vegan and ape each serve both corrections by one function.
vegan_corrected <- function(method) bquote({
  r <- vegan::wcmdscale(D, k = k, eig = TRUE, add = .(method))
  list(Y = r$points, constant = r$ac, eigenvalues = r$eig, fit = r$GOF[1])
})

# pcoa corrects nothing if no eigenvalue is negative. It gives its constant in a sentence, and prints its complaints.
ape_corrected <- function(method) bquote({
  capture.output(r <- ape::pcoa(D, correction = .(method)))
  corrected <- !is.null(r$vectors.cor)
  Y <- if (corrected) r$vectors.cor else r$vectors
  list(Y = Y[, seq_len(min(k, ncol(Y))), drop = FALSE],
       constant = if (corrected) as.numeric(sub(".* [-+] ([^ ]+) .*", "\\1", r$note)) else 0,
       eigenvalues = if (corrected) r$values$Corr_eig else r$values$Eigenvalues)
})

targets <- list(
  cmdscale = list(
    conventions = list(eigenvalues = "all"),
    classical = quote({
      r <- cmdscale(D, k = k, eig = TRUE)
      list(Y = r$points, eigenvalues = r$eig, fit = r$GOF[1])
    }),
    cailliez = quote({
      r <- cmdscale(D, k = k, eig = TRUE, add = TRUE)
      list(Y = r$points, constant = r$ac, eigenvalues = r$eig, fit = r$GOF[1])
    })
  ),
  vegan = list(
    conventions = list(
      eigenvalues = "nonzero", rank_cutoff = cutoff,
      nonmetric = list(ties = "primary", missing = TRUE),
      procrustes = list(centres = TRUE, scaling = TRUE)
    ),
    classical = quote({
      r <- vegan::wcmdscale(D, k = k, eig = TRUE)
      list(Y = r$points, eigenvalues = r$eig, fit = r$GOF[1])
    }),
    nonmetric = quote({
      set.seed(0)
      r <- if (is.null(init)) vegan::monoMDS(as.dist(D), k = k, maxit = max_iter)
           else vegan::monoMDS(as.dist(D), init, k = k, maxit = max_iter)
      list(Y = r$points, stress = r$stress)
    }),
    procrustes = quote({
      r <- vegan::procrustes(A, B)
      list(R = r$rotation, scale = r$scale, shift = r$translation, residual = r$ss)
    }),
    lingoes = vegan_corrected("lingoes"),
    cailliez = vegan_corrected("cailliez"),
    weighted = quote({
      r <- vegan::wcmdscale(D, k = k, eig = TRUE, w = w)
      list(Y = r$points, eigenvalues = r$eig, fit = r$GOF[1])
    })
  ),
  ape = list(
    conventions = list(eigenvalues = "nonzero"),
    classical = quote({
      r <- ape::pcoa(D)
      list(Y = r$vectors[, seq_len(min(k, ncol(r$vectors))), drop = FALSE], eigenvalues = r$values$Eigenvalues)
    }),
    lingoes = ape_corrected("lingoes"),
    cailliez = ape_corrected("cailliez")
  ),
  ade4 = list(
    conventions = list(eigenvalues = "positive", rank_cutoff = 1e-7, classical = list(eigenvalue_divisor = "n")),
    classical = quote({
      r <- ade4::dudi.pco(as.dist(D), scannf = FALSE, nf = k)
      list(Y = as.matrix(r$li), eigenvalues = r$eig)
    }),
    weighted = quote({
      r <- ade4::dudi.pco(as.dist(D), row.w = w, scannf = FALSE, nf = k)
      list(Y = as.matrix(r$li), eigenvalues = r$eig)
    })
  ),
  MASS = list(
    conventions = list(
      distinct = TRUE, missing = "with-start",
      metric = list(stress = "sammon"),
      nonmetric = list(percent = TRUE, ties = "index")
    ),
    metric = quote({
      r <- MASS::sammon(D, if (is.null(init)) cmdscale(D, k) else init, k = k, niter = max_iter, trace = FALSE)
      list(Y = r$points, stress = r$stress)
    }),
    nonmetric = quote({
      r <- MASS::isoMDS(D, if (is.null(init)) cmdscale(D, k) else init, k = k, maxit = max_iter, trace = FALSE)
      list(Y = r$points, stress = r$stress)
    })
  )
)

name <- commandArgs(trailingOnly = TRUE)[1]
package <- if (name == "cmdscale") "stats" else name
invisible(lapply(c("jsonlite", package), loadNamespace))
target <- targets[[name]]
operations <- setdiff(names(target), "conventions")

unpack <- function(value) {
  if (!is.list(value)) return(value)
  if (value$dtype != "float64") return(NULL)  # the mask of missing values: D holds NaN there
  shape <- unlist(value$shape)
  source <- if (is.null(value$file)) jsonlite::base64_dec(value$data) else value$file
  numbers <- readBin(source, "double", prod(shape), endian = "little")
  if (length(shape) == 2) matrix(numbers, shape[1], shape[2], byrow = TRUE) else numbers
}

pack <- function(value, key) {
  shape <- if (is.matrix(value)) dim(value) else if (key %in% c("fit", "stress")) NULL else length(value)
  numbers <- as.vector(t(value))
  bytes <- writeBin(if (is.complex(numbers)) numbers else as.double(numbers), raw(), endian = "little")
  sprintf('"%s":{"shape":[%s],"dtype":"%s","data":"%s"}', key, paste(shape, collapse = ","),
          if (is.complex(numbers)) "complex128" else "float64", gsub("\n", "", jsonlite::base64_enc(bytes), fixed = TRUE))
}

json <- function(value) jsonlite::toJSON(value, auto_unbox = TRUE, digits = NA)

hello <- function() {
  version <- as.character(packageVersion(package))
  show <- function(op) paste(deparse(call("<-", quote(result), target[[op]]), width.cutoff = 100), collapse = "\n")
  substring(json(list(
    protocol = 1, name = paste0("r-", tolower(name)), version = version, operations = I(operations),
    conventions = target$conventions, language = "r", files = TRUE,
    reproducers = sapply(operations, show, simplify = FALSE),
    libraries = setNames(list(as.character(getRversion()), version), c("R", package))
  )), 2)
}

# The members of the reply after its id, with the closing brace. R has one kind of error, so any is a refusal.
answer <- function(request) {
  if (request$op == "hello") return(hello())
  args <- lapply(request$args, unpack)
  warned <- character()
  note <- function(w) {
    warned <<- c(warned, conditionMessage(w))
    invokeRestart("muffleWarning")
  }
  if (!is.null(request$args$D$file)) gc()  # what reading left behind must not count as the library's memory
  began <- Sys.time()
  result <- if (request$op == "echo") args else
    tryCatch(withCallingHandlers(eval(target[[request$op]], args), warning = note), error = identity)
  seconds <- as.numeric(Sys.time()) - as.numeric(began)
  if (inherits(result, "error")) return(sprintf('"refused":%s}', json(conditionMessage(result))))
  result <- Filter(Negate(is.null), result)
  sprintf('"result":{%s},"warnings":%s,"seconds":%.6f}', paste(mapply(pack, result, names(result)), collapse = ","),
          if (length(warned)) json(I(warned)) else "[]", seconds)
}

requests <- file("stdin", "r")
while (length(line <- readLines(requests, n = 1))) {
  request <- jsonlite::parse_json(line)
  cat('{"id":', request$id, ",", answer(request), "\n", sep = "")
  flush(stdout())
}
