# All the answers, with ratings, helpfulness and reviewers.
name: m-MoE-S
task: open_ended
answers: all
subjective: true
optimizer: lbfgs
l2: 3.0e-4
patience: 2
