"""The one fleetgauge.toml of fixtures that need settings, as each other set compiles the models."""

SITE_SETTINGS = """
[targets]
per_8k_per_day = 4
availability = 0.97

[metrics]
standby = [{ cluster = "spares", name = "rack", gpus = 8, of = 72 }]
baseline_step_seconds = { stated_baseline = 8 }
workloads = [
    { cluster = "n_me", workload = "an underscore is no wildcard" },
    { cluster = "work*", workload = "the record goes first" },
    { cluster = "sw*p", name = "llm", workload = "eval" },
    { cluster = "sweep", workload = "the first rule goes first" },
]
price_per_gpu_hour = 2.5
node_check_days = 10
required_check_days = { "Soak" = 100 }
"""
