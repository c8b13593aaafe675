"""The figures of Wan & McAuley (ICDM 2016): means over eight categories, by the name of the variant."""

GOLD_AUC = {"MoE": 0.538, "KL-MoE": 0.529, "EM-MoE": 0.557, "EM-MoE-S": 0.559}
OPEN_ENDED_AUC = {"s-MoE": 0.858, "m-MoE": 0.863, "m-MoE-S": 0.852}
SOURCE = "Published: by Wan & McAuley (ICDM 2016), on their data of 88,559 labelled yes/no questions and 11M reviews."
