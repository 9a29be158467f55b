"""Chains as nodes and back."""

import random

import pytest

from editor.edits import EditError
from editor.panels.filter_graph.graph import MAIN, OUTPUT, SOURCE, Node, NodeGraph, Wire
from render.scene import Blur, Glow, Graph, Haze, Mix, Pass

VEIL = Graph((Pass(Blur(), scale=0.5), Pass(Mix(), "original", textures={"uOver": 0})), name="Veil")


def meaning(graph, key=OUTPUT):
    """The tree of all that a node depends on."""
    if key == OUTPUT:
        return meaning(graph, graph.output)
    if key == SOURCE:
        return "source"
    node = graph.nodes[key]
    return node.filter, node.scale, {port: meaning(graph, s) for port, s in node.inputs.items()}


@pytest.mark.parametrize("chain", [(), (Blur(),), (Glow(), VEIL, Haze())])
def test_a_chain_comes_back_as_it_was(chain):
    assert NodeGraph(chain).to_filters() == chain


def test_a_graph_without_branches_becomes_plain_filters_at_its_resolution():
    graph = NodeGraph([Graph((Pass(Blur()), Pass(Haze())), resolution=0.5)])
    assert graph.is_chain
    assert graph.to_filters() == (Blur(resolution=0.5), Haze())


def test_a_loose_node_is_kept_and_changes_nothing():
    graph = NodeGraph([Blur()])
    graph.add(Node(Haze(), {MAIN: 0}))
    assert graph.to_filters() == (Blur(), Graph((Pass(Haze()),), output="original"))


def test_a_cycle_is_refused():
    graph = NodeGraph([Blur(), Haze(), Mix()])
    for wire in (Wire(2, 0, MAIN), Wire(2, 2, "uOver")):
        with pytest.raises(EditError, match="cycle"):
            graph.connect(wire)
    assert graph.to_filters() == (Blur(), Haze(), Mix())


def test_only_branching_stretches_are_limited_to_32():
    graph = NodeGraph([Haze()] * 40 + [Mix()])
    assert len(graph.to_filters()) == 41
    graph.connect(Wire(SOURCE, 40, "uOver"))
    with pytest.raises(EditError, match="32"):
        graph.to_filters()


@pytest.mark.parametrize("seed", range(40))
def test_any_edits_survive_being_written_and_read(seed):
    rng, graph = random.Random(seed), NodeGraph([Glow(), VEIL])
    for turn in range(25):
        keys, wire = list(graph.nodes), rng.choice(graph.wires)
        key = rng.choice(keys) if keys else None
        new = Wire(rng.choice([SOURCE, *keys]), key, rng.choice([MAIN, "uOver"]))
        match rng.randrange(5) if keys else 0:
            case 0:
                graph.insert(NodeGraph([Mix(amount=turn / 25)]), wire.source, [wire])
            case 1 if not graph.would_cycle(new):
                graph.connect(new)
            case 2:
                graph.disconnect(wire)
            case 3 if key not in wire[:2]:
                graph.move_onto(key, wire)
            case 4 if rng.random() < 0.4:
                graph.remove([key])
        again = NodeGraph(graph.to_filters())
        assert meaning(again) == meaning(graph)
        assert [meaning(again, k) for k in again.nodes] == [
            meaning(graph, k) for k in graph.order()
        ]
        graph = again
