"""The dynamics, against an engine that is not ours."""

import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]


def test_mujoco_agrees_on_a_straight_a_spin_a_curve_and_a_skid(monkeypatch):
    pytest.importorskip("mujoco")
    monkeypatch.syspath_prepend(ROOT)
    assert runpy.run_module("benchmarks.dynamics")["compare"]()
