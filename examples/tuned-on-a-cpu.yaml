# The parts of the tuned preset that results/reference/tuned holds; docs/performance.md has their cost.
#   ./run --configfile examples/tuned-on-a-cpu.yaml --config seeds=3
#   ./run --configfile examples/tuned-on-a-cpu.yaml --config seeds=3 'models=[single-task,multi-task]'
#   ./run --configfile examples/tuned-on-a-cpu.yaml --config seeds=3 'models=[aart-plain,multi-task-frozen]'
#   ./run --configfile examples/tuned-on-a-cpu.yaml --config seeds=3 'models=[pooled-no-attributes-ensemble]' threads=2
#   ./run --configfile examples/tuned-on-a-cpu.yaml --config 'models=[aart]' 'mapped=[racial-bias]' threads=2
#   ./run --configfile examples/tuned-on-a-cpu.yaml --config use=irony
#   ./run --configfile examples/tuned-on-a-cpu.yaml --config use=irony 'models=[single-task,multi-task]' threads=2
#   ./run --configfile examples/tuned-on-a-cpu.yaml --config use=irony 'models=[aart-plain,multi-task-frozen]' threads=2
#   ./run --configfile examples/tuned-on-a-cpu.yaml --config use=mda 'models=[pooled,pooled-ensemble]' threads=2
#   ./run --configfile examples/tuned-on-a-cpu.yaml --config use=mda 'models=[aart]' threads=2
preset: tuned
use: [racial-bias]
models: [aart, pooled, pooled-ensemble, pooled-no-attributes]
seeds: 1
mapped: []
newcomer_seeds: 0
threads: 1
