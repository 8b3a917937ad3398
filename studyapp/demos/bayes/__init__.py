from studyapp.demos.bayes import bayes_theorem, bayesian_network, naive_bayes
from studyapp.demos.kit import Demo

DEMO = Demo(
    slug="bayes",
    title="Bayes",
    summary="Change the counts and watch the posterior follow: in a crowd, in a classifier and in a network.",
    scenes=[bayes_theorem.SCENE, naive_bayes.SCENE, bayesian_network.SCENE],
)
