from studyapp.demos.kit import Demo
from studyapp.demos.survival import survival_analysis

DEMO = Demo(
    slug="survival",
    title="Survival analysis",
    summary="Build a Kaplan–Meier curve case by case, and see what goes wrong when censoring is ignored.",
    scenes=[survival_analysis.SCENE],
)
