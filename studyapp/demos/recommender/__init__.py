from studyapp.demos.kit import Demo
from studyapp.demos.recommender import recommender_systems

DEMO = Demo(
    slug="recommender",
    title="Recommenders",
    summary="Fill a gap in a table of ratings, from people like you or from items like this one.",
    scenes=[recommender_systems.SCENE],
)
