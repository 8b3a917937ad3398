from studyapp.demos.kit import Demo
from studyapp.demos.recommender import recommender_systems

DEMO = Demo(
    slug="recommender",
    title="Recommenders",
    scenes=[recommender_systems.SCENE],
)
