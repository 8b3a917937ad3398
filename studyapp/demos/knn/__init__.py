from studyapp.demos.kit import Demo
from studyapp.demos.knn import choosing_k, knn

DEMO = Demo(
    slug="knn",
    title="k nearest neighbours",
    scenes=[knn.SCENE, choosing_k.SCENE],
)
