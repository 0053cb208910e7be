"""The clusterings. Each has one line here, and a module of its name in `senses/clusterings/`."""

# With the words that the report's paragraph on methods has for it.
CLUSTERINGS = {
    "kmeans": "k-means, with the number of senses chosen by the silhouette (Schütze 1998)",
    "ward": "Ward's method, with the number of senses chosen by the silhouette (Laicher 2020)",
    "average": "average linkage",
}
