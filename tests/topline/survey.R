# Writes survey.csv: what R's survey package gives for the poll of made_up.py.
#   Rscript tests/topline/survey.R > tests/topline/survey.csv
suppressMessages(library(survey))
i <- 1:240
pick <- function(labels, step, modulus) labels[(i * i * step + i) %% modulus %% length(labels) + 1]
poll <- data.frame(
  weight = ((i * 17) %% 23)^2 / 100,
  vote = pick(c("dem", "rep", "dem", "rep", "other", "undecided", NA), 3, 101),
  turnout = (i * 13) %% 11 / 10,
  social_dem = (i * 37) %% 81 / 100,
  sex = pick(c("f", "m"), 5, 97),
  area = pick(c("city", "city", "suburb", "country", NA), 7, 89),
  approve = pick(c("yes", "no", "no", NA), 11, 83),
  all = "all"
)
answers <- with(poll, list(
  own.dem = vote == "dem", own.rep = vote == "rep", own.other = vote == "other", own.undecided = vote == "undecided",
  own.margin = (vote == "dem") - (vote == "rep"), social.dem = social_dem, approve.yes = approve == "yes"
))

rows <- NULL
for (base in c("all", "likely")) for (name in names(answers)) for (variable in c("all", "sex", "area")) {
  if (base == "likely" && name == "social.dem") next
  poll$y <- as.numeric(answers[[name]])
  poll$w <- if (base == "all") poll$weight else poll$weight * poll$turnout
  design <- svydesign(ids = ~1, weights = ~w, data = poll)
  by <- svyby(~y, reformulate(variable), design, svymean, na.rm = TRUE, deff = "replace")
  against_rest <- function(group) {
    if (variable == "all") return(NA)
    test <- svyttest(y ~ inside, update(design, inside = poll[[variable]] %in% group))
    2 * pnorm(-abs(unname(test$statistic)))
  }
  kish <- function(group) {
    w <- poll$w[poll[[variable]] %in% group & !is.na(poll$y)]
    sum(w)^2 / sum(w^2)
  }
  groups <- as.character(by[[variable]])
  rows <- rbind(rows, data.frame(
    question = sub("\\..*", "", name), base, variable, group = groups, option = sub(".*\\.", "", name),
    mean = 100 * coef(by), se = 100 * SE(by), deff = by$DEff.y, effective_n = sapply(groups, kish),
    p = suppressWarnings(sapply(groups, against_rest))
  ))
}
rows[6:10] <- signif(rows[6:10], 11)
write.csv(rows, row.names = FALSE, quote = FALSE, na = "")
