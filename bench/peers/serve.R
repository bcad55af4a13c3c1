# Times peers written in R, by the protocol of serve.py. The peer "x.f" is the
# function f in x.R. It takes a function that reads an exported array, or gives
# NULL, and returns the call to time, whose value is a named list of arrays.

# Both sides repeat a call by this rule, and keep the best time.
again <- function(times) {
  length(times) < 3 && sum(times) < 2 || length(times) < 200 && sum(times) < 0.2
}

reader <- function(folder) {
  function(name) {
    path <- file.path(folder, paste0(name, ".in"))
    if (file.exists(path)) readBin(path, "double", file.size(path) / 8, endian = "little")
  }
}

time_and_answer <- function(call, folder) {
  times <- c()
  while (again(times)) {
    start <- Sys.time()
    answer <- call()
    times <- c(times, as.double(Sys.time() - start, units = "secs"))
  }
  for (name in names(answer)) {
    writeBin(as.double(answer[[name]]), file.path(folder, paste0(name, ".out")), endian = "little")
  }
  min(times)
}

# Only a child process can be stopped inside compiled code.
reply <- function(call, limit, folder) {
  child <- parallel::mcparallel(time_and_answer(call, folder), silent = TRUE)
  result <- parallel::mccollect(child, wait = FALSE, timeout = limit + min(2 * limit, 2) + 0.2)
  if (is.null(result)) {
    tools::pskill(child$pid, tools::SIGKILL)
    suppressWarnings(parallel::mccollect(child))
    return(paste("stopped", limit))
  }
  if (!is.numeric(result[[1]])) {
    message(result[[1]])
    return("failed 0")
  }
  paste("done", result[[1]])
}

requests <- file("stdin", "r")
while (length(request <- readLines(requests, 1)) > 0) {
  field <- regmatches(request, regexec("^(\\w+)\\.(\\w+) (\\S+) (.*)$", request))[[1]]
  peers <- new.env()
  sys.source(file.path("bench", "peers", paste0(field[2], ".R")), peers)
  call <- peers[[field[3]]](reader(field[5]))
  cat(reply(call, as.double(field[4]), field[5]), "\n", sep = "")
  flush(stdout())
}
