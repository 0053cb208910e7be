"""A reader for each format in `config/formats.py`.

A corpus's module has `survey(source, entries)` and `read(source, entries, language)`, which yields
`Sentences`. One for ready-made uses has `read_uses(source, entries, language, warnings)`. Either
may have `golds(source, entries, periods, warnings)`, and `refuse_namesakes(source, periods)`.
"""
