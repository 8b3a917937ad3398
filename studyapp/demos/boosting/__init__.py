from studyapp.demos.boosting import adaboost, gradient_boosting
from studyapp.demos.kit import Demo

DEMO = Demo(
    slug="boosting",
    title="Boosting",
    summary="Add one weak stump a round, each aimed at what the others got wrong.",
    scenes=[adaboost.SCENE, gradient_boosting.SCENE],
)
