from studyapp.demos.dimension_reduction import factor_analysis, feature_selection, pca
from studyapp.demos.kit import Demo

DEMO = Demo(
    slug="dimension-reduction",
    title="Fewer variables",
    summary="Choose some columns, turn the axes, or find the hidden factors behind a table.",
    scenes=[pca.SCENE, feature_selection.SCENE, factor_analysis.SCENE],
)
