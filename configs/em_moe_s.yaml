# EM, with ratings, helpfulness and reviewers.
name: EM-MoE-S
task: yes_no
labels: em
subjective: true
optimizer: lbfgs
l2: 1.0e-3
