"""Widens random bodies and outfits to the people who are hard to see."""

from dataclasses import replace

from posecue.synthetic.backgrounds import as_picture
from posecue.synthetic.body import Body
from posecue.synthetic.geometry import Random
from posecue.synthetic.outfit import Bag, Material, Outfit

_CLOTH = [Material.SHIRT, Material.SLEEVE, Material.TROUSERS]


def any_body(rng: Random) -> Body:
    body = Body.random(rng)
    if rng.random() > 0.14:
        return body
    girth = rng.uniform(1.25, 1.55)
    return replace(
        body,
        girth=girth,
        belly=rng.uniform(1.1, 1.3),
        shoulder_width=body.shoulder_width * (girth / body.girth) ** 0.4,
        hip_width=body.hip_width * (girth / body.girth) ** 0.5,
    )


def any_outfit(rng: Random, behind: float | None = None) -> Outfit:
    """Some match `behind`, the grey of the background."""
    style, top, bottom = rng.random(), None, None
    if style < 0.14 and behind is not None:
        top = behind * rng.uniform(0.8, 1.2)
    elif style > 0.85:
        top, bottom = rng.uniform(10, 40), rng.uniform(10, 40)
    outfit = Outfit.random(rng, top, bottom)

    if rng.random() < 0.4:  # Plain cloth shows its movement only at the edges.
        tiles = outfit.tiles.astype(float)
        greys = tiles[_CLOTH].mean(axis=(1, 2), keepdims=True)
        tiles[_CLOTH] = greys + (tiles[_CLOTH] - greys) * rng.uniform(0.05, 0.4)
        outfit = replace(outfit, tiles=as_picture(tiles))
    cut = rng.random()
    if cut < 0.035:  # A long coat or a dressing gown.
        outfit = replace(outfit, hem=rng.uniform(0.4, 0.62), skirt=0, sleeves=1.98, looseness=0.025)
    elif cut < 0.05:
        outfit = replace(outfit, skirt=rng.uniform(0.5, 0.75), hem=0.0, trousers=0.4)
    elif cut < 0.15:  # Baggy clothes.
        outfit = replace(outfit, looseness=rng.uniform(0.025, 0.042))
    if rng.random() < 0.12:
        outfit = replace(outfit, bag=list(Bag)[int(rng.integers(len(Bag)))])
    return outfit
