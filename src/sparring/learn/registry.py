"""The learners that suit many games. Each is imported when it is first asked for."""

LEARNERS = {
    "matchbox": "sparring.learn.tabular.matchbox:MATCHBOX",
    "q-table": "sparring.learn.tabular.q_table:Q_TABLE",
    "ntuple": "sparring.learn.ntuple.learner:NTUPLE",
    "mlp": "sparring.learn.neural.q_network:MLP",
    "dqn": "sparring.learn.neural.q_network:DQN",
    "zero": "sparring.learn.neural.zero:ZERO",
    "patterns": "sparring.learn.patterns.features:PATTERNS",
}
