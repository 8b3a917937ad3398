from studyapp.demos.hierarchical import dendrogram, hierarchical_clustering, linkage
from studyapp.demos.kit import Demo

DEMO = Demo(
    slug="hierarchical",
    title="Hierarchical clustering",
    summary="Merge points one step at a time, watch the tree grow, and choose where to cut it.",
    scenes=[hierarchical_clustering.SCENE, dendrogram.SCENE, linkage.SCENE],
)
