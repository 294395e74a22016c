# A stand-in for sbatch: submit.sh RULE THREADS MEMORY MINUTES SCRIPT
# As on another node, the job starts elsewhere and inherits none of Snakemake's variables.
echo "$1 $2 $3 $4" >> submitted.txt
log="$PWD/job.$$.log"
cd /
env -i HOME="$HOME" PATH=/usr/bin:/bin sh "$5" > "$log" 2>&1 &
echo $!
