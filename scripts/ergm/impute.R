# Impute the rows of non-respondents with an exponential random graph model.
# Usage: Rscript impute.R FOLDER SEED. It reads ties.csv and people.csv, and writes draws.csv.
suppressPackageStartupMessages(library(ergm))
arguments <- commandArgs(trailingOnly = TRUE)
setwd(arguments[1])
set.seed(as.integer(arguments[2]))

ties <- as.matrix(read.csv("ties.csv", header = FALSE))  # NA in a non-respondent's row
people <- read.csv("people.csv")
survey <- network(unname(ties), directed = TRUE)
homophily <- character()
for (name in names(people)) {
  set.vertex.attribute(survey, name, people[[name]])
  term <- if (is.numeric(people[[name]]) && length(unique(people[[name]])) > 10) "absdiff" else "nodematch"
  homophily <- c(homophily, sprintf('%s("%s")', term, name))
}
model <- reformulate(c("edges", "mutual", "gwesp(0.5, fixed = TRUE)", homophily), "survey")
fit <- ergm(model, eval.loglik = FALSE, control = control.ergm(MCMLE.maxit = 6))

# Simulating from `fit` would redraw the known ties too.
draws <- simulate(
  model, coef = coef(fit), constraints = ~observed, nsim = 500, output = "edgelist",
  control = control.simulate.formula(MCMC.burnin = 50000, MCMC.interval = 2000)
)
rows <- lapply(seq_along(draws), function(k) cbind(k, draws[[k]][[1]], draws[[k]][[2]]) - 1)
write.table(do.call(rbind, rows), "draws.csv", sep = ",", row.names = FALSE, col.names = FALSE)
cat(as.character(packageVersion("ergm")))
