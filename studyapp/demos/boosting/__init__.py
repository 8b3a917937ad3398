from studyapp.demos.boosting import adaboost, gradient_boosting
from studyapp.demos.kit import Demo

DEMO = Demo(
    slug="boosting",
    title="Boosting",
    scenes=[adaboost.SCENE, gradient_boosting.SCENE],
)
