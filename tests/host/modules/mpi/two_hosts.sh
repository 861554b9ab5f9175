#!/bin/bash
# Runs a command on the first of two hosts, 10.0.0.1 and 10.0.0.2. Start it in new user, network and UTS
# namespaces, which then are that host. ./remote-shell stands for ssh, and like it passes on no variable.
set -eu
hostname first
ip link set lo up

# The second host's namespaces last until this script ends and closes the pipe.
coproc unshare --net --uts sh -c 'hostname second && echo $$ && read -r _'
read -r second <&"${COPROC[0]}"
ip link add wire type veth peer name wire netns "$second"
ip address add 10.0.0.1/24 dev wire
ip link set wire up
nsenter --target "$second" --net sh -ec 'ip link set lo up; ip address add 10.0.0.2/24 dev wire; ip link set wire up'
# An MPI passes over an interface that the kernel does not yet report as up.
until ip link show wire | grep -q 'state UP' && nsenter --target "$second" --net ip link show wire | grep -q 'state UP'; do
  sleep 0.05
done

cat >remote-shell <<END
#!/bin/sh
shift
exec nsenter --target $second --net --uts env -i HOME="$PWD" PATH=/usr/bin:/bin LD_LIBRARY_PATH=/of/second sh -c "\$*"
END
chmod +x remote-shell
"$@"
