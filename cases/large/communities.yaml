# Run with --large. One everyday kind of table at three sizes, for the plot of time and correct digits against n.
version: 1
edition: 2
large: true
cases:
  - id: large/communities
    shows: Bray–Curtis dissimilarities, whose spectrum decays slowly as that of a real study does.
    family: counts
    levels: 30
    metric: bray-curtis
    k: 3
    sweep: {n: [1100, 2000, 3600]}
