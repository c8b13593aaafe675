# The shipped design: the reader's votes, a null expert and the evidence checks.
name: moeqa
scorer: reader
shortlist: 12
shortlist_floor: 0.4
null_expert: true
direct_answers: true
learning_rate: 0.05
checks: [
  # These guard against wrong answers that the labelled data holds too few of.
  model_contradicted, model_open, quantity_contradicted, untested, not_english, polarity,
  # These lower the loss on held-out questions.
  late_opinion, focus,
]
