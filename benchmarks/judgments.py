"""Our correlation clustering of a set's judgments, against its published clusters.

Give the folder of a set of Word Usage Graphs, such as DWUG EN.
"""

import sys
from pathlib import Path

from common import processor, timed

from sensedrift.config.sources import Source
from sensedrift.text.formats.entries import source_files
from sensedrift.text.formats.reading import read_ready_made
from sensedrift.text.gold.graph_clustering import correlation_clusters, loss
from sensedrift.text.gold.judgments import RELATED
from sensedrift.text.language.text import Language


def main(folder: Path) -> None:
    source, graphs = Source(format="wug", path=folder), {}
    for word, uses in read_ready_made(source, source_files(source, []), Language("en")).items():
        published = {use.id: int(use.gold_sense) for use in uses if use.gold_sense}
        edges = {(use.id, r.other): r.median - RELATED for use in uses for r in use.ratings}
        graphs[word] = published, {e: w for e, w in edges.items() if published.keys() >= set(e)}
    ours, seconds = timed(
        lambda: [correlation_clusters(list(c), edges, seed=0) for c, edges in graphs.values()]
    )
    excess = {
        word: loss(edges, found) - loss(edges, published)
        for (word, (published, edges)), found in zip(graphs.items(), ours, strict=True)
    }
    higher = {word: value for word, value in excess.items() if value > 0}
    print(f"{len(excess)} words in {seconds:.0f} s on {processor()}")
    print(f"Our loss is no higher for {len(excess) - len(higher)}, and is higher by {higher}")
    print(f"It is lower for {sum(value < 0 for value in excess.values())}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
