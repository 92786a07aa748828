"""Furnishes a shot: what a motion rests on, and other pieces that stay out of its way."""

import numpy as np

from posecue.arrays import Flags, Floats
from posecue.skeleton import Joint
from posecue.synthetic import furniture
from posecue.synthetic.blocks import Block, hidden
from posecue.synthetic.camera import Camera
from posecue.synthetic.furniture import Piece, put
from posecue.synthetic.geometry import (
    FORWARD,
    LEVEL,
    UP,
    Random,
    bearing,
    dot,
    length,
    rotated,
    unit,
)
from posecue.synthetic.motion import ANKLES, KNEES, SHOULDERS, SPINE, Motion

_FLESH = 0.11  # Metres between a resting pelvis and what it rests on.
_RESTING_SPEED = 0.2  # Metres a second.


def supports(rng: Random, motion: Motion) -> list[Block]:
    """The bed or seat that the joints imply, if any."""
    joints = motion.joints
    sitting, lying = _resting(motion)
    pelvis = joints[:, Joint.PELVIS]
    raised = (pelvis[:, 1] > 0.42) | (joints[:, [*ANKLES, *SPINE], 1].min(axis=1) > 0.28)
    if (on_bed := lying & raised).any():
        height = float(np.median(pelvis[on_bed, 1])) - _FLESH
        return _bed_under(rng, joints, on_bed, sitting, height)
    blocks: list[Block] = []
    if lying.any() and rng.random() < 0.2:
        blocks += _bed_under(rng, joints, lying, lying, 0.05)
    while sitting.any():
        here = sitting & (length((pelvis - pelvis[sitting][0]) * LEVEL)[:, 0] < 0.5)
        blocks += _seat_under(rng, joints, here)
        sitting &= ~here
    return blocks


def bystanding(rng: Random, camera: Camera, joints: Floats, taken: list[Block]) -> list[Block]:
    """Unused furniture, so that a chair alone does not mean sitting. `joints` are everyone's."""
    blocks: list[Block] = []
    centre = joints[:, Joint.PELVIS].mean(axis=0) * LEVEL
    for _ in range(rng.choice([0, 2, 5], p=[0.4, 0.35, 0.25])):
        place = centre + rng.uniform(0.6, 2.4) * rotated(FORWARD, UP, rng.uniform(0, 2 * np.pi))
        if any(length((block.centre - place) * LEVEL) < 0.8 for block in taken + blocks):
            continue
        piece = put(furniture.any_piece(rng), rng.uniform(0, 2 * np.pi), place)
        clear = camera.local(place)[2] > 1.3 and not _touches(piece, joints, 0.1)
        if clear and hidden(piece, camera, joints[:, SPINE]) < 0.03:
            blocks += piece
    return blocks


def floor(rng: Random, joints: Floats) -> Block:
    """A floor or carpet round the action, which a photo taken at eye level lacks."""
    reach = np.array([rng.uniform(1.6, 4), 0.01, rng.uniform(1.6, 4)])
    centre = joints[:, Joint.PELVIS].mean(axis=0) * LEVEL - 0.04 * UP
    slab = Block(np.zeros(3), reach, furniture.finish(rng, 0.2))
    return slab.turned(UP, rng.uniform(0, np.pi)).moved(centre)


def _resting(motion: Motion) -> tuple[Flags, Flags]:
    """The frames that show sitting, and lying."""
    joints = motion.joints
    pelvis, neck = joints[:, Joint.PELVIS], joints[:, Joint.NECK]
    steps = [motion.at(motion.times + step)[:, Joint.PELVIS] for step in (-0.1, 0.1)]
    still = np.max([length(step - pelvis)[:, 0] for step in steps], axis=0) < 0.1 * _RESTING_SPEED
    still[[0, -1]] = True  # A take may be cut the moment that the seat is reached.
    thighs = unit(joints[:, KNEES] - pelvis[:, None])
    off_the_legs = still & (thighs[..., 1].min(axis=1) > -0.68)
    uprightness = unit(neck - pelvis)[:, 1]
    # A squatting body balances over its feet, and a sitting one is behind them.
    weight = 0.75 * pelvis + 0.25 * neck
    behind = dot(joints[:, ANKLES].mean(axis=1) - weight, unit(thighs.mean(axis=1) * LEVEL))[:, 0]
    seat_high = (pelvis[:, 1] > 0.34) & (pelvis[:, 1] < 0.85)
    sitting = off_the_legs & seat_high & (uprightness > 0.5) & (behind > 0.13)
    feet = joints[:, ANKLES].mean(axis=1)
    crouching = (feet[:, 1] < 0.2) & (length((feet - pelvis) * LEVEL)[:, 0] < 0.4)
    level = (np.abs(uprightness) < 0.4) & (pelvis[:, 1] < 0.95)
    return sitting, off_the_legs & level & ~crouching


def _touches(piece: Piece, joints: Floats, margin: float) -> bool:
    return any(block.holds(joints, margin) for block in piece)


def _seat_under(rng: Random, joints: Floats, sitting: Flags) -> Piece:
    pose = np.median(joints[sitting], axis=0)
    pelvis = pose[Joint.PELVIS]
    ahead = unit((pose[KNEES].mean(axis=0) - pelvis) * LEVEL)
    turn = bearing(ahead)
    seats = [put(furniture.seat(rng, pelvis[1] - _FLESH), turn, pelvis * LEVEL) for _ in range(3)]
    # Nobody falls through a sofa's arm.
    piece = min(seats, key=lambda seat: sum(block.holds(joints[:, SPINE]) for block in seat))
    if rng.random() < 0.25:
        place = pelvis * LEVEL + rng.uniform(0.65, 0.9) * ahead
        desk = put(furniture.table(rng, pelvis[1] + 0.17), turn, place)
        space = Block(desk[0].centre, desk[0].reach + UP * 0.6, desk[0].tile, desk[0].axes)
        if not space.holds(joints[:, Joint.PELVIS]) and not _touches(desk, joints[:, SPINE], 0.1):
            piece += desk
    return piece


def _bed_under(rng: Random, joints: Floats, lying: Flags, sitting: Flags, height: float) -> Piece:
    """Turned so that it is small and the legs pass through it least."""
    body = joints[lying][:, [*SPINE, *SHOULDERS, *ANKLES]].reshape(-1, 3)
    hips = joints[sitting | lying, Joint.PELVIS]
    borne = np.concatenate([body[body[:, 1] > height], hips])
    least_width, tile = rng.uniform(0.7, 1.5), np.zeros((1, 1))
    options = []
    for turn in np.linspace(0, 2 * np.pi, 24, endpoint=False).tolist():
        local = rotated(borne, UP, -turn)
        low, high = local.min(axis=0) - 0.15, local.max(axis=0) + 0.15
        # Head and feet may overhang the edge that the legs were swung over.
        low[2] = max(low[2], rotated(hips, UP, -turn)[:, 2].min() - 0.25)
        half, width = max((high[0] - low[0]) / 2, 0.95), max(high[2] - low[2], least_width)
        place = rotated(np.array([(low[0] + high[0]) / 2, 0, low[2]]), UP, turn)
        bulk = put([Block.between((-half, 0, 0), (half, height, width), tile)], turn, place)[0]
        misfit = 200 * bulk.holds(joints) + 8 * (local[:, 2] < low[2]).mean()
        options.append((float(misfit) + half * width, half, width, turn, place))
    _, half, width, turn, place = min(options, key=lambda option: option[0])
    return put(furniture.bed(rng, half, width, height), turn, place)
