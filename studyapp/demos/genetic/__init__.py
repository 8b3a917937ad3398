from studyapp.demos.genetic import genetic_algorithm
from studyapp.demos.kit import Demo

DEMO = Demo(
    slug="genetic",
    title="Genetic algorithms",
    summary="Evolve strings of bits, one generation at a time, by selection, crossover and mutation.",
    scenes=[genetic_algorithm.SCENE],
)
