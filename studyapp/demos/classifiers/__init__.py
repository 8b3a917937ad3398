from studyapp.demos.classifiers import basics, discriminant_analysis, families, logistic_regression, svm
from studyapp.demos.kit import Demo

DEMO = Demo(
    slug="classifiers",
    title="Classifiers",
    summary="Train, test and apply a classifier, then see how each family draws its boundary.",
    scenes=[basics.SCENE, families.SCENE, logistic_regression.SCENE, svm.SCENE, discriminant_analysis.SCENE],
)
