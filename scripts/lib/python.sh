# shellcheck shell=bash
# The Python package, its wheels, and the tools that build and check them.

: "${cache:?include sources.sh first}" "${root:?include build.sh first}"

readonly python_build_tools=(pip nanobind=2.12 scikit-build-core=1.1 auditwheel=6 patchelf)
readonly python_test_tools=(pip numpy=2 pandas pandas-stubs jupyterlab=4 pytest ruff=0.16 mypy=2.3 actionlint)

python_version() { python3 -c 'import sys; print("%d.%d" % sys.version_info[:2])'; }

# python_prefix FOLDER VERSION PACKAGE... From conda-forge, or else from PyPI.
python_prefix() {
    local folder=$1 version=$2 packages=("${@:3}")
    [[ $(cat "$folder/.complete" 2>/dev/null) != "${packages[*]}" ]] || return 0
    rm -rf "$folder"
    if have micromamba; then
        say "Installing ${packages[*]} from conda-forge into $folder"
        micromamba create --yes --quiet --root-prefix "$cache/mamba" --prefix "$folder" \
            --override-channels --channel conda-forge "python=$version" "${packages[@]}" >&2
    else
        say "Installing ${packages[*]} from PyPI into $folder"
        install_packages python3-venv python3-dev
        "python$version" -m venv "$folder"
        printf '%s\n' "${packages[@]}" | sed -E 's/=(.*)/==\1.*/; s/^actionlint$/&-py/' |
            xargs "$folder/bin/pip" install --quiet >&2
    fi
    echo "${packages[*]}" >"$folder/.complete"
}

# provide_python_builder [VERSION] sets $python_builder. Any CPython of that version, which by
# default is python3's, can import what it builds.
provide_python_builder() {
    install_commands python3=python3
    local version=${1:-$(python_version)}
    python_builder=$cache/python-$version-build
    python_prefix "$python_builder" "$version" "${python_build_tools[@]}"
}

# Sets $WARPSCOPE_PYTHON_TOOLS, which the tests read too.
provide_python_tools() {
    install_commands python3=python3
    WARPSCOPE_PYTHON_TOOLS=$cache/python-$(python_version)-test
    export WARPSCOPE_PYTHON_TOOLS
    python_prefix "$WARPSCOPE_PYTHON_TOOLS" "$(python_version)" "${python_test_tools[@]}"
}

# configure_python [OPTION...] configures build/native.
configure_python() {
    install_build_packages
    install_server_packages
    provide_python_builder
    configure native -DWARPSCOPE_PYTHON=ON -DPython_EXECUTABLE="$python_builder/bin/python" "$@"
}

# Leaves the package in build/python, with the site if that has been built.
lay_out_python() {
    rm -rf "$root/build/python"
    cmake --install "$root/build/native" --component python --prefix "$root/build/python" >/dev/null
}

# build_wheel FOLDER [VERSION]. It has the flags of build/native, so ccache holds all its objects.
build_wheel() {
    local plain=$root/build/plain-wheel log
    provide_python_builder "${2:-}"
    rm -rf "$plain"
    # Without CXX it would take the compiler that built Python.
    CXX=${CXX:-c++} "$python_builder/bin/python" -m pip wheel "$root" --quiet --wheel-dir "$plain" \
        --no-deps --no-build-isolation --no-index -Ccmake.define.WARPSCOPE_WERROR=ON >&2
    # This puts in the shared libraries that another distribution may lack. Programs load libcudart
    # through a link, from which it would not find copies of its two, and apt and rpm need both.
    log=$(PATH=$python_builder/bin:$PATH auditwheel repair --wheel-dir "$1" "$plain"/*.whl \
        --exclude libzstd.so.1 --exclude liblz4.so.1 2>&1) || die "auditwheel failed:"$'\n'"$log"
}
