#!/usr/bin/env bash
# Stands in for `mpiexec -n 2`, with each rank on a host of its own: a network namespace with its own
# name, shared memory and working folder. A link of 1 Gbit/s joins the two. It needs MPICH, iproute2
# and root.
#
#     two_hosts.sh FOLDER COMMAND...
#
# The ranks see FOLDER/0 and FOLDER/1 at one path. FOLDER/sent gets the bytes that left host 0.
set -euo pipefail

# mpiexec starts this script again as each rank, which then moves to its host.
if [[ $1 == --rank ]]; then
    exec ip netns exec "$HOSTS-$PMI_RANK" unshare --uts --ipc --mount bash -ec '
        hostname "host$PMI_RANK"
        mount -t tmpfs tmpfs /dev/shm
        mount --bind "$FOLDER/$PMI_RANK" "$FOLDER/here"
        cd "$FOLDER/here"
        exec "$@"' "$@"
fi

FOLDER=$(realpath "$1") HOSTS=ct2vec-$$
export FOLDER HOSTS
shift
mkdir -p "$FOLDER"/{0,1,here}
trap 'ip netns delete "$HOSTS-0"; ip netns delete "$HOSTS-1"' EXIT
ip netns add "$HOSTS-0"
ip netns add "$HOSTS-1"
ip link add wire netns "$HOSTS-0" type veth peer name wire netns "$HOSTS-1"
for host in 0 1; do
    ip -n "$HOSTS-$host" address add "192.0.2.$((host + 1))/24" dev wire
    ip -n "$HOSTS-$host" link set lo up
    ip -n "$HOSTS-$host" link set wire up
    tc -n "$HOSTS-$host" qdisc add dev wire root tbf rate 1gbit burst 256kb latency 20ms
done
# The kernel takes up to a second to report a link as running, and until then MPI ignores it.
for host in 0 1; do
    timeout 10 sh -c "until ip -n $HOSTS-$host link show wire | grep -q 'state UP'; do sleep 0.1; done"
done

# The hosts have one kernel, so MPI would otherwise find a way round the link.
export MPIR_CVAR_NOLOCAL=1 UCX_TLS=tcp,self UCX_NET_DEVICES=wire FI_PROVIDER=tcp FI_TCP_IFACE=wire
mpiexec -n 2 "$(realpath "$0")" --rank "$@"
ip netns exec "$HOSTS-0" cat /sys/class/net/wire/statistics/tx_bytes > "$FOLDER/sent"
