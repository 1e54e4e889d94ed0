# Crosstabs as an analyst would script them in R: the survey package's svyby, for each base and column.
# Clean waves of one question only.   Rscript topline.R WAVE.csv COLUMN,COLUMN,...
suppressMessages({ library(data.table); library(survey) })
args <- commandArgs(TRUE)
setDTthreads(0)
wave <- fread(args[1], stringsAsFactors = TRUE)
columns <- strsplit(args[2], ",")[[1]]
wave[, `:=`(all = factor("all"), own_margin = own_dem - own_rep)]
answers <- ~own_dem + own_rep + own_other + own_margin

designs <- list(
  all = svydesign(ids = ~1, weights = ~weight, data = wave),
  likely = svydesign(ids = ~1, weights = ~I(weight * own_turnout), data = wave)
)
tables <- list()
for (base in names(designs)) for (column in c("all", columns)) {
  table <- as.data.table(svyby(answers, reformulate(column), designs[[base]], svymean))
  setnames(table, 1, "group")
  tables[[length(tables) + 1]] <- cbind(base, variable = column, table)
}
fwrite(rbindlist(tables))
