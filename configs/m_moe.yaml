# Open-ended questions, trained on all the answers.
name: m-MoE
task: open_ended
answers: all
optimizer: lbfgs
l2: 3.0e-4
patience: 2
