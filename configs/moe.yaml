# The paper's baseline: the label is the top-voted answer's.
name: MoE
task: yes_no
labels: top
optimizer: lbfgs
l2: 1.0e-3
