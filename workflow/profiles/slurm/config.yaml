# What `sensedrift run --profile slurm` means. See docs/running.md for changing it.
executor: slurm
jobs: 100
max-threads: 8          # of one job; --cores lowers it
local-cores: 2          # for the small rules, which run on the submitting machine
retries: 2              # each with twice the memory and time
latency-wait: 60        # a shared disk can be slow to show new files
slurm-jobname-prefix: sensedrift
slurm-init-seconds-before-status-checks: 10
slurm-pass-command-as-script: true   # so that no shell reads a folder's name twice
