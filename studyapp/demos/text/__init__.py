from studyapp.demos.kit import Demo
from studyapp.demos.text import preprocessing, tf_idf

DEMO = Demo(
    slug="text",
    title="Text mining",
    scenes=[preprocessing.SCENE, tf_idf.SCENE],
)
