# Sourced by the other scripts. It installs what is missing, and says so.

cd "$(dirname "${BASH_SOURCE[0]}")/.."

WINDOW_PACKAGES=(
    libglib2.0-0 libegl1 libgl1 libgl1-mesa-dri libfontconfig1 fonts-dejavu-core libdbus-1-3
    libxkbcommon0 libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1
    libxcb-render-util0 libxcb-shape0 libxcb-xkb1 libsm6 libice6
)

is_installed() {
    # Debian 13 renamed some libraries with a t64 suffix.
    [[ "$(dpkg-query -W -f='${Status}' "$1" "$1t64" 2>/dev/null)" == *'install ok installed'* ]]
}

need_packages() {
    if ! command -v apt-get >/dev/null; then
        [[ "$(uname)" != Linux ]] || echo "Not Debian: please see to your system's equivalents of: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing system packages: ${missing[*]}" >&2
    if ((EUID != 0)); then
        command -v sudo >/dev/null || { echo "That needs root: install them, then run this again." >&2; exit 1; }
        as_root=(sudo)
    fi
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

need_environment() {
    export PATH="$PATH:$PWD/.tools/bin"
    if ! uv --version >/dev/null 2>&1; then
        # Debian's own Python comes without the part that makes environments.
        python3 -c 'import ensurepip' 2>/dev/null || need_packages python3-venv ca-certificates
        echo "Installing uv into .tools" >&2
        python3 -m venv .tools
        .tools/bin/pip install --quiet uv
        export PATH="$PWD/.tools/bin:$PATH"
    fi
    local environment=${UV_PROJECT_ENVIRONMENT:-.venv}
    [[ -d $environment ]] || echo "Installing Python packages into $environment" >&2
    uv sync --frozen --inexact --quiet "$@"
}
