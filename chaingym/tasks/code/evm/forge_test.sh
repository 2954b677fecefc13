# Runs the hidden tests. A cheatcode can put Forge to sleep, where no limit on CPU time or gas would end it. So it is
# killed once nothing in the sandbox has wanted the CPU for some seconds. On a busy machine, threads do want it (R).
{
    idle=0
    while ((idle++ < 3)); do
        sleep 1
        for thread in /proc/[0-9]*/task/*/stat; do
            read -r line <"$thread" && [[ ${line%% *} != "$BASHPID" && ${line##*) } == [RD]* ]] && idle=0
        done
    done
    kill -ALRM $$ # not SIGKILL, which is taken to come from outside
} >/dev/null 2>&1 &

exec forge test --json -vvv --allow-failure --threads "$THREADS"
