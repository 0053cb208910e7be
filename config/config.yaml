# Edit this, then call `sensedrift check` and `sensedrift run`. A line after # is a comment.
# Paths are relative to this file.

# language: de              # such as en, no or fr; by default the text's

data:
  format: text              # a folder of .txt, .docx or .pdf files
  path: texts               # with a year in each name, or with a table metadata.csv among them
  # encoding: cp1252        # if the files are not UTF-8
# For a spreadsheet with the columns "text" and "year", write instead:
#   format: table
#   path: letters.xlsx

# Both years belong to a period. Without periods, the documents are cut into two groups.
# periods:
#   early: [1800, 1899]
#   late: [1950, 2020]
# For many periods of equal length, write instead:
# period_bins: {from: 1850, to: 1949, every: 20}

# The words to study, as in a dictionary: [plant, broadcast, gold mine]. Or a file with one on
# each line. `discover` reads the whole vocabulary for the likeliest.
targets: discover

# The time that a run takes grows with this. A smaller number makes it less sure.
uses_per_period: 100        # of each word

# occurrences: all          # count each sense over the whole corpus, and find its first uses
# senses: uses.xlsx         # from `sensedrift export`, with your own names in the column "sense"
