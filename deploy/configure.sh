#!/bin/sh
# Gives a settings file the service's folders, wherever it names none. install.sh runs this.
# Usage: configure.sh SETTINGS DATA_DIR KEY_DIR
set -eu
settings=$1

set_if_unset() {
    if grep -Eq "^[[:space:]]*$1[[:space:]]*=" "$settings"; then
        sed -Ei "s#^[[:space:]]*$1[[:space:]]*=[[:space:]]*(\"\"|'')#$1 = \"$2\"#" "$settings"
    else
        sed -i "1i $1 = \"$2\"" "$settings"
    fi
}

set_if_unset data_dir "$2"
set_if_unset key_dir "$3"
