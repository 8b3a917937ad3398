from studyapp.demos.kit import Demo
from studyapp.demos.path_model import path_analysis

DEMO = Demo(
    slug="path-model",
    title="Path models",
    scenes=[path_analysis.SCENE],
)
