from studyapp.demos.kit import Demo
from studyapp.demos.preprocess import data_cleaning, data_transformation, outliers, sampling

DEMO = Demo(
    slug="preprocess",
    title="Preparing data",
    scenes=[data_cleaning.SCENE, outliers.SCENE, data_transformation.SCENE, sampling.SCENE],
)
