# shellcheck shell=bash
# Fills $sources with the libraries that are built from source, taken from Debian's archive. CMake
# fetches from upstream whatever is not there.

readonly cache=${WARPSCOPE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/warpscope}
readonly sources=$cache/sources

# conda_prefix FOLDER PACKAGE
conda_prefix() {
    [[ ! -e $1/.complete ]] || return 0
    say "Installing $2 from conda-forge into $1"
    rm -rf "$1"
    micromamba create --yes --quiet --root-prefix "$cache/mamba" --prefix "$1" \
        --override-channels --channel conda-forge "$2" >&2
    touch "$1/.complete"
}

on_debian() { grep -qx 'ID=debian' /etc/os-release 2>/dev/null; }

debian_mirror() {
    # shellcheck disable=SC2016 # $(REPO_URI) is apt's own syntax.
    apt-get indextargets --no-release-info --format '$(REPO_URI)' 'Created-By: Packages' |
        grep -v security | grep -m1 -i debian
}

# unpack_trixie_source PACKAGE=VERSION SHA256 FOLDER. Private apt state leaves the system's alone.
unpack_trixie_source() {
    local package=$1 checksum=$2 folder=$3 state=$cache/apt
    say "Downloading Debian's source package $package into $cache"
    install_commands xz=xz-utils
    mkdir -p "$state"/{lists/partial,archives/partial,download} "$folder"
    # The archive's signature is not needed, since the checksum below pins the file.
    echo "deb-src [trusted=yes] $(debian_mirror) trixie main" >"$state/sources.list"
    local apt=(apt-get -qq -o "Dir::Etc::SourceList=$state/sources.list"
        -o Dir::Etc::SourceParts=- -o "Dir::State::Lists=$state/lists" -o "Dir::Cache=$state"
        -o "APT::Sandbox::User=$(id -un)")
    "${apt[@]}" update >&2
    (cd "$state/download" && "${apt[@]}" source --download-only --tar-only "$package" >&2)
    local archive=("$state/download/${package%%=*}"_*.orig.tar.*z)
    echo "$checksum  ${archive[0]}" | sha256sum --check --quiet >&2 ||
        die "$package does not have the expected checksum"
    tar -xf "${archive[0]}" --strip-components=1 --no-same-owner -C "$folder"
}

# provide_trixie_source PACKAGE=VERSION SHA256 NAME
provide_trixie_source() {
    on_debian && [[ ! -d $sources/$3 ]] || return 0
    local partial=$sources/$3.partial
    rm -rf "$partial"
    unpack_trixie_source "$1" "$2" "$partial"
    find "$partial" -xtype l -delete
    mv "$partial" "$sources/$3"
}

# Debian 12's own Dear ImGui has no docking. Monado's source package carries that branch,
# and ImPlot. The window's Markdown parser comes along.
provide_imgui() {
    provide_trixie_source md4c=0.5.2-2 \
        55d0111d48fb11883aaee91465e642b8b640775a4d6993c2d0e7a8092758ef21 md4c
    on_debian && [[ ! -d $sources/implot ]] || return 0
    local monado=$cache/monado
    rm -rf "$monado" "$sources/imgui"
    unpack_trixie_source monado=25.0.0+dfsg-2 \
        ddfa1899078173bea3db98034dc8b990df727a169f490896570ff6e3bda72113 "$monado"
    mkdir -p "$sources"
    mv "$monado"/src/external/imgui/{imgui,implot} "$sources"
    rm -rf "$monado"
}

# Debian 12's default Boost has no PFR, and installing the one that has would remove it. So only
# PFR's headers, which need no others, are taken from that package.
provide_pfr() {
    grep -qsx 'VERSION_CODENAME=bookworm' /etc/os-release && [[ ! -d $sources/pfr ]] || return 0
    local partial=$sources/pfr.partial
    say "Downloading Boost.PFR from Debian's package libboost1.81-dev into $cache"
    update_apt_lists
    rm -rf "$partial"
    mkdir -p "$partial"
    (cd "$partial" && apt-get -qq -o "APT::Sandbox::User=$(id -un)" download libboost1.81-dev >&2)
    dpkg-deb --fsys-tarfile "$partial"/*.deb |
        tar -x --no-same-owner -C "$partial" --wildcards './usr/include/boost/pfr*'
    mv "$partial/usr" "$sources/pfr"
    rm -rf "$partial"
}

provide_sdl2_port() {
    on_debian || return 0
    provide_trixie_source libsdl2=2.32.4+dfsg-1 \
        d364cded8bf41f3f503014d3fb6473f1a7077ff468da1638dae4a6bec6ef2277 sdl2
    # Emscripten would log the local port with every file. This leaves its diagnostics on.
    export EMCC_LOCAL_PORTS=sdl2=$sources/sdl2 EMCC_LOGGING=0
}

link_if_present() {
    [[ -e $1 ]] || return 0
    mkdir -p "$(dirname "$2")"
    ln -sfn "$1" "$2"
}

# A Wasm build must not see the system's include folder, so each library gets one of its own.
provide_wasm_libraries() {
    link_if_present /usr/include/fmt "$sources/fmt/include/fmt"
    link_if_present /usr/include/nlohmann "$sources/json/include/nlohmann"
    link_if_present /usr/include/CLI "$sources/cli11/include/CLI"
    link_if_present /usr/include/toml++ "$sources/tomlplusplus/include/toml++"
    link_if_present /usr/include/xxhash.h "$sources/xxhash/xxhash.h"
    link_if_present /usr/include/utf8cpp "$sources/utfcpp/source"
    link_if_present /usr/src/googletest "$sources/googletest"
}
