#!/usr/bin/env bash
# Start a one-node Slurm with its state in the folder $1, print "ready", and stop when the input ends.
# Run it as root under `unshare --net --mount`: it then has no network, like many compute nodes,
# and leaves the machine's own Slurm alone. Reach it with `nsenter`.
set -euo pipefail
state=$1 node=$(hostname -s)

ip link set lo up
ip address add 127.0.0.2/8 dev lo  # Name lookups count 127.0.0.1 alone as having no IPv4.
mount --bind "$state" /etc/slurm

mkdir "$state/controller" "$state/node"
printf '%s\n' >/etc/slurm/slurm.conf \
    ClusterName=test SlurmUser=root "SlurmctldHost=$node(127.0.0.1)" \
    "AuthInfo=socket=$state/munge.socket" \
    "StateSaveLocation=$state/controller" "SlurmctldPidFile=$state/controller.pid" \
    "SlurmdSpoolDir=$state/node" "SlurmdPidFile=$state/node.pid" \
    ProctrackType=proctrack/linuxproc TaskPlugin=task/none MpiDefault=none MailProg=/bin/true \
    SelectType=select/cons_tres SelectTypeParameters=CR_Core_Memory \
    SchedulerParameters=sched_interval=1,batch_sched_delay=0 MinJobAge=3600 \
    SlurmdParameters=config_overrides GresTypes=gpu \
    "NodeName=$node NodeAddr=127.0.0.1 CPUs=8 RealMemory=8000 Gres=gpu:2" \
    "PartitionName=main Nodes=$node Default=YES"
printf 'Name=gpu File=/dev/%s\n' null zero >/etc/slurm/gres.conf  # They can only be asked for.

trap 'scancel --me; kill $(jobs -p); wait' EXIT
mungekey --keyfile "$state/munge.key"
munged --foreground --force --key-file "$state/munge.key" --socket "$state/munge.socket" \
    --pid-file "$state/munge.pid" --seed-file "$state/munge.seed" &>"$state/munge.log" &
timeout 10 sh -c 'until [ -S "$0" ]; do sleep 0.1; done' "$state/munge.socket"
slurmctld -D &>"$state/controller.log" &
slurmd -D &>"$state/node.log" &
timeout 60 sh -c 'until sinfo --noheader --format=%T | grep -qx idle; do sleep 0.2; done'
echo ready
cat
