"""pybind11 gives signatures only as text, so mypy's stubtest cannot compare them."""

import ast
import re
from pathlib import Path

import pytest

from posecue import _core

STUBS = Path(_core.__file__).with_name("_core")


def functions(stub, owner):
    for node in stub.body:
        if isinstance(node, ast.ClassDef):
            yield from functions(node, getattr(owner, node.name))
        elif isinstance(node, ast.FunctionDef) and not node.decorator_list:
            yield pytest.param(node.args, getattr(owner, node.name), id=node.name)


def outline(arguments):
    positional, named = ([own.arg for own in g] for g in (arguments.args, arguments.kwonlyargs))
    return positional, len(arguments.defaults), named, list(map(bool, arguments.kw_defaults))


@pytest.mark.parametrize(
    ("declared", "function"),
    [
        *functions(ast.parse((STUBS / "__init__.pyi").read_text()), _core),
        *functions(ast.parse((STUBS / "render.pyi").read_text()), _core.render),
    ],
)
def test_a_stub_has_the_parameters_of_its_function(declared, function):
    signature = re.sub(r"\w+::", "", function.__doc__.splitlines()[0])
    assert outline(declared) == outline(ast.parse(f"def {signature}: ...").body[0].args)
