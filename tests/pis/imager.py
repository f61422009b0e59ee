"""A boot partition laid out as the Raspberry Pi Imager's documented settings leave one."""

PASSWORD = "raspberry tart"
KERNEL_LINE = (
    "console=serial0,115200 console=tty1 root=PARTUUID=1a2b3c4d-02 rootfstype=ext4 rootwait "
    "ds=nocloud;i=rpi-imager-1 cfg80211.ieee80211_regdom=GB"
)
USER_DATA = f"""\
#cloud-config
hostname: raspberrypi
manage_etc_hosts: true
timezone: Europe/London
users:
- name: admin
  groups: users,adm,sudo
  shell: /bin/bash
  lock_passwd: false
  plain_text_passwd: "{PASSWORD}"
ssh_pwauth: false
ssh_genkeytypes: [ed25519]
"""
WIRED = """\
network:
  version: 2
  renderer: NetworkManager
  ethernets:
    eth0:
      dhcp4: true
      optional: true
"""
WIFI = """\
  wifis:
    wlan0:
      dhcp4: true
      regulatory-domain: "GB"
      access-points:
        "Salle été":
          password: "01234567"
"""


def write_stock_card(folder, wifi=True):
    folder.mkdir()
    files = {
        "config.txt": "arm_64bit=1\n",
        "cmdline.txt": KERNEL_LINE,
        "meta-data": "dsmode: local\ninstance_id: rpios-image\n",
        "user-data": USER_DATA,
        "network-config": WIRED + WIFI if wifi else WIRED,
    }
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder
