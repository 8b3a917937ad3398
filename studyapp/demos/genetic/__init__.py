from studyapp.demos.genetic import genetic_algorithm
from studyapp.demos.kit import Demo

DEMO = Demo(
    slug="genetic",
    title="Genetic algorithms",
    scenes=[genetic_algorithm.SCENE],
)
