from studyapp.demos.kit import Demo
from studyapp.demos.knn import choosing_k, knn

DEMO = Demo(
    slug="knn",
    title="k nearest neighbours",
    summary="Drag a new point about, let its neighbours vote, and see how k smooths the boundary.",
    scenes=[knn.SCENE, choosing_k.SCENE],
)
