from studyapp.demos.graph import basics, crawling, link_prediction, metrics, pagerank, relational
from studyapp.demos.kit import Demo

DEMO = Demo(
    slug="graph",
    title="Graphs and networks",
    summary="Edit a small graph, then measure it, rank it, crawl it and predict its missing classes "
    "and links.",
    scenes=[
        basics.SCENE,
        metrics.SCENE,
        pagerank.SCENE,
        crawling.SCENE,
        relational.SCENE,
        link_prediction.SCENE,
    ],
)
