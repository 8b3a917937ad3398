import numpy as np
import pytest
from sklearn.cluster import KMeans

from studyapp.demos import play
from studyapp.demos.kit import toys
from studyapp.demos.kmeans import algorithm, k_means
from tests.demos.checks import run


@pytest.mark.parametrize("shape", toys.CLUSTER_SHAPES)
def test_lloyd_ends_where_scikit_learn_does(shape):
    points = toys.unlabelled(shape, 60, seed=3).xy
    end = algorithm.lloyd(points, points[:3])[-1]
    theirs = KMeans(3, init=points[:3], n_init=1, tol=0).fit(points)
    np.testing.assert_allclose(end.means, theirs.cluster_centers_)
    assert algorithm.sse(points, end.labels, end.means) == pytest.approx(theirs.inertia_)


def test_four_numbers_worked_by_hand():
    result = run(k_means.SCENE, k=2, data="1,0\n2,0\n3,0\n10,0", centres="1,0; 2,0").result
    assert result["centres"].tolist() == [[2, 0], [10, 0]]
    assert result["sse"] == 2


def test_the_bad_start_really_is_stuck():
    stuck = run(k_means.SCENE, **k_means.SCENE.tries[0].values)
    assert stuck.result["sse"] > 3 * run(k_means.SCENE).result["sse"]
    assert "local minimum" in stuck.frames[-1].caption


def test_standardising_finds_the_age_groups_that_income_drowned_out():
    values = k_means.SCENE.tries[2].values
    raw, scaled = (run(k_means.SCENE, **values, scale=scale).result["centres"] for scale in ("off", "on"))
    assert np.ptp(raw[:, 0]) < 5
    assert np.ptp(scaled[:, 0]) > 1.9


def test_more_centres_than_points_is_explained_beside_k():
    assert "only 2 different points" in play.play(k_means.SCENE, {"data": "1,1\n1,1\n2,2"}).errors["k"]
