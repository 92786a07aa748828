import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from posecue.detection.beam import Beam


def beam_over(links, **limits):
    """A step's nodes are a list of names, and `links` scores pairs of them."""

    def link(earlier, later):
        sources = [name for step in earlier for name in step]
        pairs = [
            (to, source, links[a, b])
            for to, b in enumerate(later)
            for source, a in enumerate(sources)
            if (a, b) in links
        ]
        to, source, scores = np.array(pairs).reshape(-1, 3).T
        return to.astype(int), source.astype(int), scores

    return Beam(link, **limits)


@given(st.integers(0, 10**6), st.floats(0, 6), st.floats(0.5, 3), st.integers(1, 9))
def test_the_best_path_is_that_of_brute_force(seed, window, gap, most_steps):
    rng = np.random.default_rng(seed)
    times = rng.uniform(0.4, 1.2, 7).cumsum()
    steps = [[(step, i) for i in range(rng.integers(1, 4))] for step in range(len(times))]
    scores = {node: rng.normal(0.5, 1) for step in steps for node in step}
    links = {
        (a, b): rng.normal(-0.3, 1)
        for a in scores
        for b in scores
        if a[0] < b[0] and rng.random() < 0.7
    }

    def paths_to(node):
        yield [node], scores[node]
        for before in scores:
            if (before, node) in links and times[node[0]] - times[before[0]] <= gap:
                for path, score in paths_to(before):
                    yield [*path, node], score + links[before, node] + scores[node]

    beam = beam_over(links, window=window, most_steps=most_steps)
    for step, (time, nodes) in enumerate(zip(times, steps, strict=True)):
        totals = beam.advance(time, nodes, np.array([scores[node] for node in nodes]), gap)
        for index, node in enumerate(nodes):
            score, path = max(
                (score, path)
                for path, score in paths_to(node)
                if times[path[0][0]] >= time - window and step - path[0][0] < most_steps
            )
            assert totals[index] == pytest.approx(score)
            assert [names[i] for names, i in beam.path(index)] == path


def test_memory_does_not_grow_with_time():
    beam = beam_over({("a", "a"): 0.0}, window=10, most_steps=12)

    def held_after(times):
        for time in times:
            beam.advance(time, ["a"], np.ones(1), gap=2)
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        early, late = held_after(range(1000)), held_after(range(1000, 4000))
    finally:
        tracemalloc.stop()
    assert late - early < 20_000
