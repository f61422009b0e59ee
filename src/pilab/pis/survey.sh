# Prints a Pi's facts for survey.py, which sets the variables. A fact that is unknown stays empty.
exec 2>/dev/null
echo "hostname $(uname -n)"
echo "machine $(uname -m)"
echo "bits $(getconf LONG_BIT)"
echo "cores $(nproc)"
echo "python $(readlink /usr/bin/python3)"
echo "ssh $(ssh -V 2>&1)"
echo "host_key $(cut -d' ' -f1,2 /etc/ssh/ssh_host_ed25519_key.pub)"
echo "controllers $(cat /sys/fs/cgroup/cgroup.controllers)"
echo "home_mount $(awk '$1 !~ /^#/ && $2 ~ /^\/home\/?$/ && $3 ~ /^nfs/ { print $1; exit }' \
    /etc/fstab /proc/mounts)"
echo "model $(tr -d '\0' < /sys/firmware/devicetree/base/model | grep '^Raspberry Pi')"
echo "heat $(cat /sys/class/thermal/thermal_zone0/temp)"
echo "throttled $(vcgencmd get_throttled)"
awk '/^MemTotal/ { print "memory", $2 }' /proc/meminfo
df -Pk / | awk 'NR == 2 { print "free", $4 }'
ip -o -4 address show to "$address" | awk '{ print "interface", $2 }'
awk -F: '{ print "account", $1 ":" $3 ":" $6 }' /etc/passwd
awk -F: '{ print "group", $3 }' /etc/group
dpkg-query --show --showformat 'package ${Package} ${db:Status-Status}\n' $packages
systemctl is-active $services | sed 's/^/service /'
for list in /etc/exports /etc/exports.d/*.exports; do
    [ "${list##*/}" = pilab.exports ] || awk '/^[ \t]*"?\// { print "export", $1 }' "$list"
done
for file in $files; do
    [ -f "$file" ] && echo "file $file $(base64 -w0 "$file")"
done
for folder in $slurm_folders; do
    [ -f "$folder/slurm.conf" ] && echo "slurm_conf $(base64 -w0 "$folder/slurm.conf")"
done
for task in "$state"/tasks/*; do
    [ -f "$task" ] && echo "task ${task##*/} $(timeout 120 sh -e "$task" < /dev/null)"
done
echo "clock $(date +%s)"
