from studyapp.demos.kit import Demo
from studyapp.demos.text import preprocessing, tf_idf

DEMO = Demo(
    slug="text",
    title="Text mining",
    summary="Turn your own sentences into tokens, stems, a term matrix and TF-IDF weights.",
    scenes=[preprocessing.SCENE, tf_idf.SCENE],
)
