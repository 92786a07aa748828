# Shared by the scripts that build posecue. Source it; it sets $root to the checkout.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# use_venv NAME EXTRAS [PIP_OPTION...]
# Puts .venv-NAME first on PATH, with posecue installed in it from the sources as they are now.
use_venv() {
    local venv="$root/.venv-$1" extras=$2 python=${PYTHON:-python3} wanted
    shift 2
    if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
        echo "posecue needs Python 3.11 or newer; set PYTHON to one" >&2
        exit 1
    fi
    wanted="$root $extras $* $(source_checksum)"
    if [[ ! -f $venv/installed || $(<"$venv/installed") != "$wanted" ]]; then
        echo "Building posecue in $venv; the first time takes a few minutes." >&2
        rm -f "$venv/installed"
        "$python" -m venv "$venv" >&2
        (cd "$root" && "$venv/bin/python" -m pip install --quiet --disable-pip-version-check \
            "$@" ".$extras") >&2
        echo "$wanted" >"$venv/installed"
    fi
    export PATH="$venv/bin:$PATH"
}

# Covers names and contents, so that a deleted file counts as a change and a touched one does not.
source_checksum() {
    (cd "$root" && find pyproject.toml CMakeLists.txt cpp python -name __pycache__ -prune -o \
        -type f -exec cksum {} + | LC_ALL=C sort | cksum)
}

# use_ccache FOLDER
# If there is a ccache, lets builds of sources anywhere under FOLDER share what they compile.
use_ccache() {
    command -v ccache >/dev/null || return 0
    local python=${PYTHON:-python3} headers=${XDG_CACHE_HOME:-$HOME/.cache}/posecue-headers
    # pip puts the build requirements in a new folder each time, and a header's path is part of
    # ccache's key. So the compiler is first shown a copy of them that stays in one place.
    "$python" -m pip install --quiet --disable-pip-version-check --no-compile --no-deps \
        --upgrade --target "$headers" --requirement <(build_requirements) >&2
    export CPATH=$headers/pybind11/include:$headers/pythran
    export CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_BASEDIR=$1 CCACHE_NOHASHDIR=1
}

build_requirements() {
    "${PYTHON:-python3}" -c 'import sys, tomllib
print(*tomllib.load(sys.stdin.buffer)["build-system"]["requires"], sep="\n")' <"$root/pyproject.toml"
}
