# The label is the share of answers that say yes.
name: KL-MoE
task: yes_no
labels: soft
optimizer: lbfgs
l2: 1.0e-3
