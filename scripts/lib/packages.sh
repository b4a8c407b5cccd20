# shellcheck shell=bash
# Installs Debian packages that are missing, and says which.

say() { printf '==> %s\n' "$*" >&2; }

die() {
    printf 'error: %s\n' "$*" >&2
    exit 1
}

have() { command -v "$1" >/dev/null; }

as_root() {
    if ((EUID == 0)); then
        "$@"
    elif have sudo; then
        sudo "$@"
    else
        die "installing packages needs root or sudo. As root, run: $*"
    fi
}

apt_lists_updated=false

update_apt_lists() {
    if ! $apt_lists_updated; then
        as_root apt-get update -qq >&2
        apt_lists_updated=true
    fi
}

# Elsewhere than on Debian and its relatives this does nothing, and CMake reports what is missing.
install_packages() {
    have apt-get || return 0
    local package missing=()
    for package in "$@"; do
        if [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
            missing+=("$package")
        fi
    done
    ((${#missing[@]} > 0)) || return 0
    say "Installing Debian packages: ${missing[*]}"
    update_apt_lists
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Takes command=package pairs, and leaves alone a command that came from somewhere else.
install_commands() {
    local pair packages=()
    for pair in "$@"; do
        have "${pair%%=*}" || packages+=("${pair#*=}")
    done
    install_packages "${packages[@]}"
}

install_build_packages() {
    install_commands c++=g++ cmake=cmake ninja=ninja-build
    install_packages libfmt-dev nlohmann-json3-dev libtomlplusplus-dev libcli11-dev libxxhash-dev \
        libutfcpp-dev libzstd-dev liblz4-dev zlib1g-dev
}

install_server_packages() {
    install_commands pkg-config=pkgconf
    install_packages libcpp-httplib-dev
}

install_fonts() {
    install_packages fonts-jetbrains-mono fonts-roboto-unhinted
    install_commands pyftsubset=fonttools
}

install_desktop_packages() {
    install_packages libsdl2-dev libgl-dev libgl1-mesa-dri libstb-dev
    install_fonts
}

install_web_packages() {
    install_commands node=nodejs npm=npm python3=python3
    install_fonts
    install_packages fonts-wqy-microhei
}

install_test_packages() {
    install_packages libgtest-dev googletest libegl1 libgles2 libgl1-mesa-dri
    install_commands chromium-headless-shell=chromium-headless-shell firefox-esr=firefox-esr \
        Xvfb=xvfb xdotool=xdotool script=bsdutils ccache=ccache git=git mkdocs=mkdocs
}

install_slurm_packages() {
    install_commands munged=munge slurmctld=slurmctld slurmd=slurmd sbatch=slurm-client
}

install_sanitizer_packages() {
    install_commands clang++-14=clang-14
    install_packages libclang-rt-14-dev
}

install_lint_packages() {
    install_packages libgtest-dev
    install_commands clang-format-14=clang-format-14 clang-tidy-14=clang-tidy-14 \
        clang-tidy-19=clang-tidy-19 shellcheck=shellcheck
}
