"""Each use of Numba's private parts still has its effect, and a Numba without one is reported as such."""

import ast
import re
import subprocess
import sys
import tomllib

import numba
import numpy as np
import pytest
from numba.core.compiler import Flags
from numba.core.targetconfig import TargetConfig
from support import DATA, ROOT

from sparring.jit import lowering, numba_compat
from sparring.jit.constant import Constant
from sparring.jit.intrinsics import borrowed, of_length
from sparring.jit.kernels import compiled
from sparring.jit.simd import Lanes, load, total
from sparring.util.errors import GameError
from sparring.util.user_code import Fault

# The modules that Numba's manual offers to extensions.
PUBLIC = re.compile(
    r"numba(\.(njit|typeof|types|experimental\.structref|extending\.\w+|core\.(cgutils|event|errors\.\w+)))?"
)
ALSO_PUBLIC = {"numba.core.imputils.lower_constant"}
PRIVATE_MEMBERS = {"_cache", "_can_compile", "_getvalue", "_nrt", "get_call_template", "make_array", "targetctx"}


def private_uses(path):
    nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
    imports = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    imports += [f"{node.module}.{one.name}" for node in nodes if isinstance(node, ast.ImportFrom) for one in node.names]
    imports = {name for name in imports if name.partition(".")[0] == "numba"}
    found = {name for name in imports - ALSO_PUBLIC if not PUBLIC.fullmatch(name) or "._" in name}
    for node in nodes if imports else ():
        name = node.attr if isinstance(node, ast.Attribute) else node.arg if isinstance(node, ast.keyword) else None
        if name in PRIVATE_MEMBERS or (name and re.match("_[a-z]", name) and not is_our_member(node)):
            found.add(name)
        if isinstance(node, ast.Attribute) and ast.unparse(node) == "numba.core":
            found.add("numba.core")
    return found


def is_our_member(node):
    return isinstance(node, ast.Attribute) and (ast.unparse(node.value) == "self" or hasattr(Constant, node.attr))


def test_no_other_module_uses_private_parts():
    assert {path.parent.name for path in (ROOT / "src").rglob("*.py") if private_uses(path)} == {"numba_compat"}


def test_the_versions_are_bounded_and_the_remedy_names_the_same():
    needs = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]
    bounded = dict(re.findall(r"(numba|llvmlite)>=([\d.]+),<", " ".join(needs)))
    assert bounded.keys() == {"numba", "llvmlite"}
    assert f"numba=={bounded['numba']}.*" in str(numba_compat.incompatible("a test"))


def allocate():
    return np.zeros(3).size


def test_reference_counting_can_be_turned_off():
    with pytest.raises(GameError, match="no zeros"):
        compiled(allocate, purpose="a test", allocates=False)()


def test_the_entry_point_skips_dispatch():
    dispatcher = numba.njit(lambda x: x + 1)
    assert numba_compat.entry_point(dispatcher, (numba.int64,))(1.5) == 2


def test_declared_signatures_are_told_from_inferred_ones():
    declared, inferred = numba.njit("int64(int64)")(lambda x: x), numba.njit(lambda x: x)
    inferred(1)
    assert [len(numba_compat.declared_signatures(one)) for one in (declared, inferred)] == [1, 0]


def test_a_helper_is_compiled_once_for_all_literals():
    double = numba.njit(lambda x: 2 * x)
    numba_compat.ignore_literals(double)
    assert numba.njit(lambda: double(1) + double(2))() == 6
    assert double.signatures == [(numba.int64,)]


def test_a_helper_gets_no_machine_code_of_its_own():
    double = lowering.helper(lambda x: 2 * x, False)
    assert numba.njit(lambda x: double(x))(2) == 4
    assert "define" not in double.inspect_llvm(double.signatures[0])


def test_helpers_are_not_optimised_apart_from_their_kernel():
    inner = lowering.helper(lambda x: 2 * x, False)
    outer = lowering.helper(lambda x: inner(x) + 1, False)
    assert numba.njit(lambda x: outer(x))(2) == 5
    (result,) = outer.overloads.values()
    assert re.search(r"call .*@_ZN", str(result.library._get_module_for_linking()))


def test_flags_are_read_quickly_and_as_numba_reads_them():
    flags = Flags()
    flags.boundscheck, flags.fastmath = True, True
    assert Flags.values is not TargetConfig.values
    assert list(flags.values().items()) == list(TargetConfig.values(flags).items())


def sum_of_row(lanes, rows):
    return total(load(lanes, rows, 1))


def test_intrinsics_find_an_arrays_data():
    assert compiled(sum_of_row, Lanes(2), purpose="a test")(np.arange(4, dtype=np.float32)) == 5


def views(row):
    return of_length(row, 2)[-1], borrowed(row)[-1]


def test_borrowed_arrays_have_no_owner_and_may_be_shorter():
    assert compiled(views, purpose="a test")(np.arange(4)) == (1, 3)
    for function in (lambda row: borrowed(row).sum(), lambda row: of_length(row, 2).sum()):
        helper = lowering.helper(function, False)
        helper.compile((numba.int64[::1],))
        (result,) = helper.overloads.values()
        assert "@NRT_incref(" not in str(
            result.library._get_module_for_linking().get_function(result.fndesc.mangled_name)
        )


class Game(Constant):
    size: int = 3
    bounds_checks = True

    def grown(self, by):
        return self.size + by

    def fail(self, row, how):
        if how == 0:
            return row[9]
        if how == 1:
            return 1 // row[0]
        if how == 2:
            raise ValueError(f"way {how}")
        return row[9:].max()

    def compare(self, number):
        winner = number if number >= 0 else None
        return winner == 0, winner != 0, not winner, winner in (0, 1), float(bool(winner))


def grow(game):
    return game.grown(by=game.size)


def fail(game, row, how):
    return game.fail(row, how)


def compare(game, number):
    return game.compare(number)


def test_a_constant_has_members_of_any_name():
    assert compiled(grow, Game(), purpose="a test")() == 6


@pytest.mark.parametrize(
    ("how", "line", "cause"), [(0, 2, "IndexError"), (1, 4, "ZeroDivisionError"), (2, 6, "way 2"), (3, 7, "refused")]
)
def test_a_compiled_exception_knows_its_line(how, line, cause):
    kernel = compiled(fail, Game(), purpose="a test")
    with pytest.raises(Fault, match=cause) as caught:
        kernel(np.zeros(1, np.int64), how)
    assert kernel.place_of(caught.value) == (__file__, Game.fail.__code__.co_firstlineno + line)


@pytest.mark.parametrize("number", [-1, 0, 2])
def test_none_compares_as_in_python(number):
    assert compiled(compare, Game(), purpose="a test")(number) == Game().compare(number)


def run_with(damage, game, monkeypatch):
    """Counts a game's first moves from an empty cache, with a Numba that differs in one part."""
    monkeypatch.setenv("NUMBA_CACHE_DIR", "cache")
    program = f"""
import sys, numba
from numba.core import callconv, codegen, cpu, lowering, typed_passes
{damage}
from sparring.cli.main import run
sys.exit(run(["perft", {str(game)!r}, "1"]))"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    lines = [line for line in done.stderr.splitlines() if not line.startswith(("Compiling", "Checking"))]
    assert len(lines) == 1, done.stderr
    assert f"Numba {numba.__version__}" in lines[0]
    assert "pip install" in lines[0]
    return done.returncode, lines[0]


OWN_GAME = DATA / "faults" / "games" / "none_winner.py"


@pytest.mark.parametrize(
    ("damage", "game"),
    [
        ("del typed_passes.NativeLowering", "tic-tac-toe"),
        ("del callconv.CPUCallConv.set_dynamic_user_exc", OWN_GAME),
        ("codegen.CPUCodeLibrary._get_module_for_linking = lambda self, another: None", "tic-tac-toe"),
        ("lowering.Lower.lower_call = lambda self: None", OWN_GAME),
    ],
    ids=["class gone", "method gone", "method changed", "lowering changed"],
)
def test_a_changed_numba_is_named_and_the_rules_are_not_blamed(damage, game, monkeypatch):
    status, error = run_with(damage, game, monkeypatch)
    assert status != 0
    assert not re.search("rules|none_winner|plain Python", error), error


def test_a_lost_speedup_is_a_warning(monkeypatch):
    status, error = run_with(
        "del numba.core.options.DefaultOptions._nrt, cpu.CPUTargetOptions.__base__._nrt", "tic-tac-toe", monkeypatch
    )
    assert (status, "slower" in error) == (0, True)
