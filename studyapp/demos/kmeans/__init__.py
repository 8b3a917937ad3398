from studyapp.demos.kit import Demo
from studyapp.demos.kmeans import k_means

DEMO = Demo(
    slug="kmeans",
    title="k-means and its relatives",
    summary="Drag points about and watch centres chase them, one assignment and one update at a time.",
    scenes=[k_means.SCENE],
)
