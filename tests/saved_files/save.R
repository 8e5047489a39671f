# Saves the data on standard input in the current folder, in each way that write.table has.

save <- function(name, x) {
  for (sep in c(",", "\t", " ")) for (quote in c(TRUE, FALSE)) {
    for (rows in c(TRUE, FALSE)) for (columns in c(TRUE, FALSE, NA)) {
      if (is.na(columns) && (!rows || (sep == " " && !quote))) next
      file <- sprintf("%s: sep=%d, quote=%s, row.names=%s, col.names=%s",
                      name, utf8ToInt(sep), quote, rows, columns)
      write.table(x, file, sep = sep, quote = quote, row.names = rows, col.names = columns)
    }
  }
  write.csv2(x, paste0(name, ": write.csv2"))
  capture.output(print(x), file = paste0(name, ": print"))
}

if (commandArgs(TRUE) == "table") {
  counts <- read.csv("stdin")
  for (j in 1:2) counts[[j]] <- factor(counts[[j]], unique(counts[[j]]))
  table <- xtabs(Freq ~ ., counts)
  class(table) <- "table"
  save("table", table)
  save("addmargins", addmargins(table))
  save("as.data.frame", as.data.frame(table))
  save("as.data.frame(addmargins)", as.data.frame(addmargins(table)))
  observations <- read.csv(text = capture.output(write.csv(counts, row.names = FALSE)))
  observations <- observations[rep(seq_len(nrow(counts)), counts$Freq), 1:2]
  row.names(observations) <- NULL
  save("observations", observations)
} else {
  frame <- read.csv("stdin", row.names = 1)
  row.names(frame) <- sub(" ", "_", row.names(frame))
  save("measurements", frame)
}
