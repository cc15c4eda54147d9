#!/usr/bin/env bash
# Installs the outside programs that `npm run test:programs` drives, on Debian, as root. A rerun installs only what is
# missing. Standard output is one line, the folder to add to PATH:
#   PATH="$PATH:$(scripts/install-programs.sh)"
set -euo pipefail

debian_packages=(ffmpeg chromium tesseract-ocr tesseract-ocr-kor fonts-noto-cjk)
prefix="${XDG_CACHE_HOME:-$HOME/.cache}/llmwiki-programs"

missing=()
for package in "${debian_packages[@]}"; do
  [ "$(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
done
if [ ${#missing[@]} -gt 0 ]; then
  apt-get -o DPkg::Lock::Timeout=300 -qq update >&2
  DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300 -qq install --no-install-recommends "${missing[@]}" >&2
fi

# The two packages conflict over their copies of ggml, so each gets an environment of its own.
from_conda_forge() {
  local package=$1 program=$2
  [ -x "$prefix/bin/$program" ] && return
  if ! command -v micromamba >/dev/null; then
    echo "micromamba is needed to install $package from conda-forge. Install it and run this again." >&2
    exit 1
  fi
  micromamba create --yes --prefix "$prefix/$package" --override-channels --channel conda-forge "$package" >&2
  mkdir -p "$prefix/bin"
  ln -sf "$prefix/$package/bin/$program" "$prefix/bin/$program"
}
from_conda_forge whisper.cpp whisper-cli
from_conda_forge llama.cpp llama-server

echo "$prefix/bin"
