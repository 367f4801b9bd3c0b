#!/bin/sh
# Installs or upgrades Rifq as a systemd service. Settings and data that exist are kept.
set -eu
cd "$(dirname "$0")/.."
umask 022

if [ "$(id -u)" -ne 0 ]; then
    echo "Run this as root:  sudo sh deploy/install.sh" >&2
    exit 1
fi

id rifq >/dev/null 2>&1 || useradd --system --home-dir /var/lib/rifq --shell /usr/sbin/nologin rifq
install -d -o rifq -g rifq -m 700 /var/lib/rifq /etc/rifq/keys /var/backups/rifq

python3 -m venv /opt/rifq
/opt/rifq/bin/pip install --quiet .

if [ ! -e /etc/rifq/config.toml ]; then
    install -D -g rifq -m 640 config.example.toml /etc/rifq/config.toml
fi
# The bot moves a key that is still in /var/lib/rifq when it next starts.
sh deploy/configure.sh /etc/rifq/config.toml /var/lib/rifq /etc/rifq/keys

install -m 644 deploy/rifq.service /etc/systemd/system/
systemctl daemon-reload
systemctl try-restart rifq
echo "Installed. The settings are in /etc/rifq/config.toml"
