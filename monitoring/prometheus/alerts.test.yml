# Each alert fires for its scenario, and stays quiet for a near miss beside it.
rule_files:
  - alerts.yml

tests:
  - name: PoolStalled
    interval: 1m
    input_series:
      - series: pools_findings{job="shop", instance="a:80", name="orders", kind="stalled"}
        values: 0 1x3 0x5
      - series: pools_findings{job="shop", instance="a:80", name="mail", kind="stalled"}
        values: 0 1x0 0x8
      - series: pools_findings{job="shop", instance="a:80", name="tomcat", kind="unbounded"}
        values: 1x10
    alert_rule_test:
      - {alertname: PoolStalled, eval_time: 1m}
      - alertname: PoolStalled
        eval_time: 2m
        exp_alerts:
          - exp_labels: {job: shop, instance: "a:80", name: orders, kind: stalled, severity: critical}
            exp_annotations:
              summary: Pool orders of shop on a:80 has tasks waiting and finishes none.
              runbook: docs/alerts.md#poolstalled
      - {alertname: PoolStalled, eval_time: 5m}

  - name: PoolLosingTasks
    interval: 1m
    input_series:
      - series: pools_tasks_total{job="shop", instance="a:80", name="orders", outcome="rejected"}
        values: 0x5 5+5x9 50x9
      - series: pools_tasks_total{job="shop", instance="a:80", name="orders", outcome="discarded"}
        values: 0x5 3+3x9 30x9
      - series: pools_tasks_total{job="shop", instance="a:80", name="orders", outcome="expired"}
        values: 0x5 2+2x9 20x9
      - series: pools_tasks_total{job="shop", instance="a:80", name="mail", outcome="caller-ran"}
        values: 0+100x25
      - series: pools_tasks_total{job="shop", instance="a:80", name="mail", outcome="rejected"}
        values: 7x5 0x19
    alert_rule_test:
      - {alertname: PoolLosingTasks, eval_time: 5m}
      - alertname: PoolLosingTasks
        eval_time: 12m
        exp_alerts:
          - exp_labels: {job: shop, instance: "a:80", name: orders, severity: critical}
            exp_annotations:
              summary: Pool orders of shop on a:80 lost about 50 tasks in 5 minutes.
              runbook: docs/alerts.md#poollosingtasks
      - {alertname: PoolLosingTasks, eval_time: 22m}

  - name: PoolLosingTasks before the first scrape
    interval: 1m
    input_series:
      # A new instance, first scraped at 20 minutes.
      - series: pools_tasks_total{job="shop", instance="new:80", name="orders", outcome="rejected"}
        values: _x20 40x15
      - series: process_start_time_seconds{job="shop", instance="new:80"}
        values: _x20 1170x15
      # A restart, after which the counter is back at its old value by the next scrape.
      - series: pools_tasks_total{job="shop", instance="restarted:80", name="orders", outcome="rejected"}
        values: 7x35
      - series: process_start_time_seconds{job="shop", instance="restarted:80"}
        values: 0x19 1170x15
      # A pool that a reload added.
      - series: pools_tasks_total{job="shop", instance="reloaded:80", name="orders", outcome="rejected"}
        values: _x20 9x15
      - series: up{job="shop", instance="reloaded:80"}
        values: 1x35
      # Old losses: on an instance that Prometheus has just been told of, and on one that it could not reach for a while.
      - series: pools_tasks_total{job="shop", instance="found:80", name="orders", outcome="rejected"}
        values: _x20 500x15
      - series: process_start_time_seconds{job="shop", instance="found:80"}
        values: _x20 0x15
      - series: up{job="shop", instance="found:80"}
        values: _x20 1x15
      - series: pools_tasks_total{job="shop", instance="unreachable:80", name="orders", outcome="rejected"}
        values: 500x5 stale _x13 500x15
      - series: up{job="shop", instance="unreachable:80"}
        values: 1x5 0x13 1x15
    alert_rule_test:
      - {alertname: PoolLosingTasks, eval_time: 19m}
      - alertname: PoolLosingTasks
        eval_time: 21m
        exp_alerts:
          - exp_labels: {job: shop, instance: "new:80", name: orders, severity: critical}
            exp_annotations:
              summary: Pool orders of shop on new:80 lost about 40 tasks in 5 minutes.
              runbook: docs/alerts.md#poollosingtasks
          - exp_labels: {job: shop, instance: "restarted:80", name: orders, severity: critical}
            exp_annotations:
              summary: Pool orders of shop on restarted:80 lost about 7 tasks in 5 minutes.
              runbook: docs/alerts.md#poollosingtasks
          - exp_labels: {job: shop, instance: "reloaded:80", name: orders, severity: critical}
            exp_annotations:
              summary: Pool orders of shop on reloaded:80 lost about 9 tasks in 5 minutes.
              runbook: docs/alerts.md#poollosingtasks
      - {alertname: PoolLosingTasks, eval_time: 27m}

  - name: PoolTaskStuck
    interval: 1m
    input_series:
      - series: pools_findings{job="shop", instance="a:80", name="orders", kind="stuck-task"}
        values: 0 1x3 0x5
      - series: pools_findings{job="shop", instance="a:80", name="mail", kind="stuck-task"}
        values: 0 1x0 0x8
      - series: pools_findings{job="shop", instance="a:80", name="tomcat", kind="unbounded"}
        values: 1x10
    alert_rule_test:
      - {alertname: PoolTaskStuck, eval_time: 1m}
      - alertname: PoolTaskStuck
        eval_time: 2m
        exp_alerts:
          - exp_labels: {job: shop, instance: "a:80", name: orders, kind: stuck-task, severity: warning}
            exp_annotations:
              summary: Pool orders of shop on a:80 has a task that has run past stuck-after.
              runbook: docs/alerts.md#pooltaskstuck
      - {alertname: PoolTaskStuck, eval_time: 5m}

  - name: PoolTasksFailing
    interval: 1m
    input_series:
      - series: pools_findings{job="shop", instance="a:80", name="orders", kind="failing"}
        values: 0 1x7 0x5
      - series: pools_findings{job="shop", instance="a:80", name="mail", kind="failing"}
        values: 0 1x4 0x8
      - series: pools_findings{job="shop", instance="a:80", name="tomcat", kind="unbounded"}
        values: 1x14
    alert_rule_test:
      - {alertname: PoolTasksFailing, eval_time: 5m}
      - alertname: PoolTasksFailing
        eval_time: 6m
        exp_alerts:
          - exp_labels: {job: shop, instance: "a:80", name: orders, kind: failing, severity: warning}
            exp_annotations:
              summary: Pool orders of shop on a:80 has many tasks that fail.
              runbook: docs/alerts.md#pooltasksfailing
      - {alertname: PoolTasksFailing, eval_time: 9m}

  - name: PoolSaturated
    interval: 1m
    input_series:
      - series: pools_findings{job="shop", instance="a:80", name="orders", kind="saturated"}
        values: 0 1x7 0x5
      - series: pools_findings{job="shop", instance="a:80", name="mail", kind="saturated"}
        values: 0 1x4 0x8
      - series: pools_findings{job="shop", instance="a:80", name="tomcat", kind="unbounded"}
        values: 1x14
    alert_rule_test:
      - {alertname: PoolSaturated, eval_time: 5m}
      - alertname: PoolSaturated
        eval_time: 6m
        exp_alerts:
          - exp_labels: {job: shop, instance: "a:80", name: orders, kind: saturated, severity: warning}
            exp_annotations:
              summary: Pool orders of shop on a:80 does not keep up.
              runbook: docs/alerts.md#poolsaturated
      - {alertname: PoolSaturated, eval_time: 9m}

  - name: PoolMaxSizeUnused
    interval: 1m
    input_series:
      - series: pools_findings{job="shop", instance="a:80", name="orders", kind="unused-max-size"}
        values: 0 1x17 0x5
      - series: pools_findings{job="shop", instance="a:80", name="mail", kind="unused-max-size"}
        values: 0 1x14 0x8
      - series: pools_findings{job="shop", instance="a:80", name="tomcat", kind="unbounded"}
        values: 1x24
    alert_rule_test:
      - {alertname: PoolMaxSizeUnused, eval_time: 15m}
      - alertname: PoolMaxSizeUnused
        eval_time: 16m
        exp_alerts:
          - exp_labels: {job: shop, instance: "a:80", name: orders, kind: unused-max-size, severity: info}
            exp_annotations:
              summary: Pool orders of shop on a:80 has tasks waiting, yet starts no more threads.
              runbook: docs/alerts.md#poolmaxsizeunused
      - {alertname: PoolMaxSizeUnused, eval_time: 19m}

  - name: PoolReloadFailing
    interval: 1m
    input_series:
      - series: pools_reload_failing{job="shop", instance="a:80"}
        values: 0 1x7 0x5
      - series: pools_reload_failing{job="shop", instance="b:80"}
        values: 0 1x4 0x8
    alert_rule_test:
      - {alertname: PoolReloadFailing, eval_time: 5m}
      - alertname: PoolReloadFailing
        eval_time: 6m
        exp_alerts:
          - exp_labels: {job: shop, instance: "a:80", severity: warning}
            exp_annotations:
              summary: shop on a:80 refused its latest pool configuration.
              runbook: docs/alerts.md#poolreloadfailing
      - {alertname: PoolReloadFailing, eval_time: 9m}

  - name: PoolOverrideForgotten
    interval: 5m
    input_series:
      - series: pools_overrides{job="shop", instance="a:80", name="orders"}
        values: 2x300
      - series: pools_overrides{job="shop", instance="a:80", name="mail"}
        values: 1x280 0x20
    alert_rule_test:
      - {alertname: PoolOverrideForgotten, eval_time: 23h}
      - alertname: PoolOverrideForgotten
        eval_time: 24h5m
        exp_alerts:
          - exp_labels: {job: shop, instance: "a:80", name: orders, severity: info}
            exp_annotations:
              summary: Pool orders of shop on a:80 has run for a day on settings that a restart would undo.
              runbook: docs/alerts.md#pooloverrideforgotten
