# Most of these repeat the application's own findings, so that an alert, the log and /actuator/pools agree.
# Move the thresholds under management.pools.findings. Being unbounded is no incident and raises no alert.
groups:
  - name: pools
    rules:
      - alert: PoolStalled
        expr: pools_findings{kind="stalled"} == 1
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: 'Pool {{ $labels.name }} of {{ $labels.job }} on {{ $labels.instance }} has tasks waiting and finishes none.'
          runbook: docs/alerts.md#poolstalled

      - alert: PoolLosingTasks
        # From the counters, which miss no burst between two scrapes. increase() cannot see what a counter held at its
        # first scrape, so the whole count is taken if the process is new, or the series is new on a known target.
        expr: |
          sum without (outcome) (
              pools_tasks_total{outcome=~"rejected|discarded|expired"}
                and on (job, instance) (time() - process_start_time_seconds < 300)
            or
              pools_tasks_total{outcome=~"rejected|discarded|expired"}
                unless last_over_time(pools_tasks_total{outcome=~"rejected|discarded|expired"}[1h] offset 5m)
                and on (job, instance) up offset 5m
            or
              increase(pools_tasks_total{outcome=~"rejected|discarded|expired"}[5m])
          ) > 0
        labels:
          severity: critical
        annotations:
          summary: 'Pool {{ $labels.name }} of {{ $labels.job }} on {{ $labels.instance }} lost about {{ $value | printf "%.0f" }} tasks in 5 minutes.'
          runbook: docs/alerts.md#poollosingtasks

      - alert: PoolTaskStuck
        expr: pools_findings{kind="stuck-task"} == 1
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: 'Pool {{ $labels.name }} of {{ $labels.job }} on {{ $labels.instance }} has a task that has run past stuck-after.'
          runbook: docs/alerts.md#pooltaskstuck

      - alert: PoolTasksFailing
        expr: pools_findings{kind="failing"} == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: 'Pool {{ $labels.name }} of {{ $labels.job }} on {{ $labels.instance }} has many tasks that fail.'
          runbook: docs/alerts.md#pooltasksfailing

      - alert: PoolSaturated
        expr: pools_findings{kind="saturated"} == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: 'Pool {{ $labels.name }} of {{ $labels.job }} on {{ $labels.instance }} does not keep up.'
          runbook: docs/alerts.md#poolsaturated

      - alert: PoolMaxSizeUnused
        expr: pools_findings{kind="unused-max-size"} == 1
        for: 15m
        labels:
          severity: info
        annotations:
          summary: 'Pool {{ $labels.name }} of {{ $labels.job }} on {{ $labels.instance }} has tasks waiting, yet starts no more threads.'
          runbook: docs/alerts.md#poolmaxsizeunused

      - alert: PoolReloadFailing
        expr: pools_reload_failing == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: '{{ $labels.job }} on {{ $labels.instance }} refused its latest pool configuration.'
          runbook: docs/alerts.md#poolreloadfailing

      - alert: PoolOverrideForgotten
        expr: pools_overrides > 0
        for: 1d
        labels:
          severity: info
        annotations:
          summary: 'Pool {{ $labels.name }} of {{ $labels.job }} on {{ $labels.instance }} has run for a day on settings that a restart would undo.'
          runbook: docs/alerts.md#pooloverrideforgotten
