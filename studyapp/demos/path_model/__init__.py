from studyapp.demos.kit import Demo
from studyapp.demos.path_model import path_analysis

DEMO = Demo(
    slug="path-model",
    title="Path models",
    summary="Split a correlation into a direct effect and one that passes through a mediator.",
    scenes=[path_analysis.SCENE],
)
