# shellcheck shell=bash
# The builds under build/. Each function installs what its build lacks.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}
readonly root jobs

# shellcheck source=scripts/lib/packages.sh
source "$root/scripts/lib/packages.sh"
# shellcheck source=scripts/lib/sources.sh
source "$root/scripts/lib/sources.sh"
# shellcheck source=scripts/lib/emscripten.sh
source "$root/scripts/lib/emscripten.sh"
# shellcheck source=scripts/lib/nvcc.sh
source "$root/scripts/lib/nvcc.sh"
# shellcheck source=scripts/lib/python.sh
source "$root/scripts/lib/python.sh"
# shellcheck source=scripts/lib/parallel.sh
source "$root/scripts/lib/parallel.sh"

# configure FOLDER [OPTION...]. Options that are not given keep their values from an earlier run.
configure() {
    local folder=$root/build/$1 command=(cmake)
    [[ $1 != web ]] || command=(emcmake cmake)
    shift
    [[ -f $folder/CMakeCache.txt ]] || set -- -DWARPSCOPE_TESTS=OFF "$@"
    provide_pfr
    local log
    log=$("${command[@]}" -S "$root" -B "$folder" -G Ninja -DWARPSCOPE_SOURCES_DIR="$sources" "$@" 2>&1) ||
        die "CMake failed:"$'\n'"$log"
}

# compile FOLDER TARGET... Its output stays off standard output, which may be a run's JSON.
compile() {
    local folder=$root/build/$1
    shift
    cmake --build "$folder" --parallel "$jobs" --target "$@" >&2
}

build_command_line() {
    install_build_packages
    configure native
    compile native warpscope
}

# build_desktop [TARGET...]
build_desktop() {
    install_build_packages
    install_desktop_packages
    provide_imgui
    configure native -DWARPSCOPE_GUI=ON
    compile native warpscope warpscope-gui "$@"
}

# What `cmake --install` puts in place, but for the site.
build_installed_programs() {
    install_server_packages
    build_desktop warpscope-serve warpscope_library
}

install_node_modules() {
    install_web_packages
    if [[ ! $root/node_modules/.package-lock.json -nt $root/package-lock.json ]]; then
        say "Installing the npm packages of package-lock.json into node_modules"
        (cd "$root" && npm ci --no-audit --no-fund --loglevel=error >&2)
    fi
}

# run_typescript FILE [ARGUMENT...], from the root of the checkout.
run_typescript() {
    local bundle
    bundle=build/$(basename "$1" .ts).mjs
    node_modules/.bin/esbuild "$1" --bundle --platform=node --format=esm --packages=external \
        --outfile="$bundle" --log-level=warning &&
        node "$bundle" "${@:2}"
}

# configure_site [OPTION...]
# shellcheck disable=SC2120 # scripts/test passes options.
configure_site() {
    # The largest download runs beside the others. It needs no lock of apt's, as emsdk's would.
    { ! have micromamba || provide_emscripten; } &
    local download=$!
    install_build_packages
    install_node_modules
    provide_imgui
    provide_sdl2_port
    provide_wasm_libraries
    wait "$download"
    provide_emscripten
    # The port is built first, or every parallel compile would wait on the cache's lock for it.
    embuilder build sdl2 >/dev/null 2>&1 || embuilder build sdl2 >&2
    configure web -DWARPSCOPE_GUI=ON "$@"
}

# compile_site [TARGET...] Other Wasm targets are built along with it, so that no link runs alone.
compile_site() {
    compile web page_modules "$@"
    local last=$root/build/site/warpscope.html
    if [[ ! -e $last || -n $(find "$root"/{www,package-lock.json,build/web/modules} -newer "$last") ]]; then
        (cd "$root" && run_typescript www/build.ts >&2)
    fi
}

build_site() {
    configure_site
    compile_site
}

# The site, and the command line for Node.
build_wasm() {
    configure_site
    compile_site warpscope
}
