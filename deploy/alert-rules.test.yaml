# promtool test rules alert-rules.test.yaml
rule_files: [alert-rules.yaml]
tests:
  - name: two replicas raise one alert for a failure, until it is fixed
    interval: 1m
    input_series:
      - { series: 'deploy_audit_open_failures{cluster="p1", environment="prod", pod="a"}', values: 0 1 1 0 }
      - { series: 'deploy_audit_open_failures{cluster="p1", environment="prod", pod="b"}', values: 0 1 1 0 }
    alert_rule_test:
      - { alertname: DeployFailed, eval_time: 0m }
      - alertname: DeployFailed
        eval_time: 2m
        exp_alerts:
          - exp_labels: { cluster: p1, environment: prod, severity: warning }
            exp_annotations: { summary: 'A deploy to p1 failed, and nothing has fixed it' }
      - { alertname: DeployFailed, eval_time: 3m }

  - name: a stale deploy raises one, and a running one doesn't
    interval: 1m
    input_series:
      - { series: 'deploy_audit_deploys_in_flight{cluster="p1", environment="prod", state="stale"}', values: '1' }
      - { series: 'deploy_audit_deploys_in_flight{cluster="p2", environment="prod", state="running"}', values: '1' }
    alert_rule_test:
      - alertname: DeployStale
        eval_time: 0m
        exp_alerts:
          - exp_labels: { cluster: p1, environment: prod, severity: warning }
            exp_annotations: { summary: A deploy to p1 shows no sign of life }

  - name: a broken module raises one at once, a degraded one after an hour, and a healthy one none
    interval: 1m
    input_series:
      - series: 'deploy_audit_cell_health{cluster="p1", environment="prod", module="keda", health="broken"}'
        values: 1x5 stale
      - series: 'deploy_audit_cell_health{cluster="p1", environment="prod", module="keda", health="degraded"}'
        values: _x6 1x70
      - series: 'deploy_audit_cell_health{cluster="p1", environment="prod", module="arc", health="healthy"}'
        values: 1x76
    alert_rule_test:
      - alertname: ModuleBroken
        eval_time: 0m
        exp_alerts:
          - exp_labels: { cluster: p1, environment: prod, module: keda, severity: warning }
            exp_annotations: { summary: "keda on p1 can't do its job" }
      - { alertname: ModuleBroken, eval_time: 7m }
      - { alertname: ModuleDegraded, eval_time: 60m }
      - alertname: ModuleDegraded
        eval_time: 70m
        exp_alerts:
          - exp_labels: { cluster: p1, environment: prod, module: keda, severity: info }
            exp_annotations: { summary: keda on p1 has worked only in part for an hour }

  - name: trouble that lasts a quarter of an hour
    interval: 1m
    input_series:
      - {
          series: 'deploy_audit_cluster_access{cluster="p1", environment="prod", access="unreachable"}',
          values: 1x5 stale,
        }
      - {
          series: 'deploy_audit_cluster_access{cluster="p1", environment="prod", access="unauthorized"}',
          values: _x6 1x20,
        }
      - { series: 'deploy_audit_cluster_access{cluster="p2", environment="prod", access="no-access"}', values: 1x20 }
      - { series: 'deploy_audit_urgent_findings{cluster="p1", environment="prod", kind="not-reached"}', values: 1x20 }
      - { series: 'deploy_audit_urgent_findings{cluster="p1", environment="prod", kind="wrong-cluster"}', values: 0x20 }
      - { series: 'deploy_audit_webhook_waiting_alerts{webhook="ops"}', values: 2x20 }
    alert_rule_test:
      - { alertname: DeployAuditClusterUnreadable, eval_time: 14m }
      - alertname: DeployAuditClusterUnreadable
        eval_time: 15m
        exp_alerts:
          - exp_labels: { cluster: p1, environment: prod, severity: warning }
            exp_annotations: { summary: The audit log of p1 can't be read }
      - alertname: DeployFindingNeedsAction
        eval_time: 15m
        exp_alerts:
          - exp_labels: { cluster: p1, environment: prod, kind: not-reached, severity: warning }
            exp_annotations: { summary: p1 has the finding not-reached }
      - alertname: DeployAuditWebhookStuck
        eval_time: 15m
        exp_alerts:
          - exp_labels: { webhook: ops, severity: warning }
            exp_annotations: { summary: Alerts don't reach the webhook ops }

  - name: old data, and real drift that lasts for days
    interval: 4m
    input_series:
      - { series: 'deploy_audit_cluster_data_age_seconds{cluster="p1", environment="prod"}', values: 0+240x1100 }
      - {
          series: 'deploy_audit_cell_drift{cluster="p1", environment="prod", module="arc", drift="behind"}',
          values: 1x1100,
        }
      - {
          series: 'deploy_audit_cell_drift{cluster="p1", environment="prod", module="keda", drift="equivalent"}',
          values: 1x1100,
        }
    alert_rule_test:
      - { alertname: DeployAuditDataOld, eval_time: 47h }
      - alertname: DeployAuditDataOld
        eval_time: 49h
        exp_alerts:
          - exp_labels: { cluster: p1, environment: prod, severity: info }
            exp_annotations: { summary: What is known of p1 is more than two days old }
      - { alertname: ProdDiffersFromBaseline, eval_time: 71h }
      - alertname: ProdDiffersFromBaseline
        eval_time: 73h
        exp_alerts:
          - exp_labels: { cluster: p1, module: arc, severity: info }
            exp_annotations: { summary: arc on p1 has differed from its baseline for three days }

  - name: a dashboard that falls back to its demo is as good as down
    interval: 1m
    input_series:
      - { series: deploy_audit_demo, values: 0x20 1x20 }
    alert_rule_test:
      - { alertname: DeployAuditBlind, eval_time: 20m }
      - alertname: DeployAuditBlind
        eval_time: 35m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: No deploy audit dashboard reports on a real fleet }
