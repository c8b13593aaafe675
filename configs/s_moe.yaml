# Open-ended questions, trained on the top-voted answer.
name: s-MoE
task: open_ended
answers: top
optimizer: lbfgs
l2: 3.0e-4
patience: 2
