from studyapp.demos.kit import Demo
from studyapp.demos.survival import survival_analysis

DEMO = Demo(
    slug="survival",
    title="Survival analysis",
    scenes=[survival_analysis.SCENE],
)
