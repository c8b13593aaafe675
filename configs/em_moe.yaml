# EM infers a hidden true label behind all the answers.
name: EM-MoE
task: yes_no
labels: em
optimizer: lbfgs
l2: 1.0e-3
