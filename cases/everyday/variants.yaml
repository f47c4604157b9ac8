# Everyday input for the corrections, weights, placing and scaled Procrustes. All of it is generated.
version: 1
edition: 2
cases:
  - id: everyday/corrected/abundances
    shows: Bray–Curtis dissimilarities, corrected before an ordination.
    family: counts
    levels: 40
    metric: bray-curtis
    sweep: {operation: &both [lingoes, cailliez], n: [20, 60], k: [2, 10]}

  - id: everyday/corrected/roads
    shows: Road distances in whole kilometres and in metres.
    family: roads
    sweep: {operation: *both, n: [10, 21], scale: [1, 1000]}

  - id: everyday/corrected/strains
    shows: Substitutions per site between close strains.
    family: genotypes
    levels: 10
    metric: manhattan
    n: 25
    sweep: {operation: *both, scale: [1/16569, 1/4641652]}

  - id: everyday/weighted/abundances
    shows: Communities, weighted by the sizes of their samples.
    operation: weighted
    family: counts
    levels: 40
    metric: bray-curtis
    halvings: 4
    sweep: {n: [20, 60], k: [2, 10]}

  - id: everyday/weighted/towns
    shows: Towns, weighted by their populations.
    operation: weighted
    family: roads
    halvings: 10
    sweep: {n: [10, 40]}

  - id: everyday/place/panel
    shows: New individuals in the map of a reference panel.
    operation: place
    family: genotypes
    levels: 100
    metric: manhattan
    scale: 1/200
    n: 40 + held
    held_out: held
    sweep: {held: [1, 12], k: [2, 10]}

  - id: everyday/place/landmarks
    shows: Many towns, placed by their road distances to ten landmarks.
    operation: place
    family: roads
    n: 110
    held_out: 100
    sweep: {scale: [1, 1000]}

  - id: everyday/procrustes/map-and-geography
    shows: An ordination against coordinates in other units and with another origin.
    operation: procrustes
    family: cloud
    n: 30
    axes: [0.3, 0.2]
    noise: 0.05
    stretch: 40
    move: 50
    sweep: {turn: [rotation, reflection]}

  - id: everyday/procrustes/molecules
    shows: Two conformations of a molecule, in ångströms.
    operation: procrustes
    family: cloud
    n: 80
    axes: [12, 8, 6]
    offset: 30
    noise: 1
    move: 15
    turn: rotation
