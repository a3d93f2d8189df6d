# shellcheck shell=bash
# The Debian packages that each job needs, and a way to install those that are missing. Other scripts source this.
# shellcheck disable=SC2034

build_packages=(g++ cmake ninja-build ccache mold ocl-icd-opencl-dev opencl-clhpp-headers libboost-dev libcereal-dev
    libcli11-dev libeigen3-dev libflatbuffers-dev libfmt-dev libstb-dev libtomlplusplus-dev libxxhash-dev nlohmann-json3-dev
    qt6-base-dev qt6-svg-dev qt6-qpa-plugins libqcustomplot-dev libgl-dev fonts-dejavu-core)
test_packages=(libgtest-dev libgmock-dev librapidcheck-dev flatbuffers-compiler pocl-opencl-icd oclgrind git make openssh-client openssh-server
    ffmpeg clpeak libclblast-dev clblast-utils libopencv-imgproc-dev libopencv-features2d-dev)
lint_packages=(clang-format-19 clang-tidy-19 shellcheck)
package_check_packages=(dpkg-dev file lintian appstream desktop-file-utils xvfb xauth xdotool)

install_missing() {
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian or Ubuntu, so nothing is installed. If the build fails, install your system's" \
            "counterparts of: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "There is no sudo. As root, run: apt-get install ${missing[*]}" >&2
            return 1
        fi
        as_root=(sudo)
    fi
    echo "Installing ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq
    # The tests start an sshd of their own, on loopback. This marker keeps the package's from listening on the network.
    if [[ " ${missing[*]} " == *" openssh-server "* ]]; then
        echo "The SSH service stays off; remove /etc/ssh/sshd_not_to_be_run to use it." >&2
        "${as_root[@]}" install -D -m 644 /dev/null /etc/ssh/sshd_not_to_be_run
    fi
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# The analyser needs the Clang and LLVM that Oclgrind is built on, which need not be the system's default ones.
install_analyser_packages() {
    local llvm
    install_missing liboclgrind-dev &&
        llvm=$(ldd /usr/lib/*/liboclgrind.so | grep -m 1 -oP 'libLLVM(-|\.so\.)\K[0-9]+' | head -n 1) &&
        install_missing "libclang-$llvm-dev" "llvm-$llvm-dev" && return
    echo "Oclgrind and libclang could not be installed, so ndtune-analyser may be left out of the build." >&2
}
